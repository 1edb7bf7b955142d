#include <fmt/format.h>

#include <map>

#include "check/inspection.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/game/match.hpp"

namespace wreckon::cli::check {
namespace {

constexpr double same_spot_m = 25;

game::Setup test_drive_setup(const Inspection& inspection) {
  constexpr int racers = 3;
  constexpr int roaming_turns = 300;
  constexpr double crawl = 4;  // m/s
  const content::Map& map = inspection.map();
  game::Setup setup{.chassis = {inspection.car.name}, .armed = false, .damage = false, .laps = 2};
  setup.turns = roaming_turns;
  if (map.mode.traits().open_ground && !map.mode.traits().is_scripted) setup.cars = 2;
  if (map.is_raced()) {
    setup.cars = racers;
    *setup.turns += static_cast<int>(setup.laps * map.paths[*map.circuit].length_m / crawl);
  }
  return setup;
}

/// Fighters take risks that the map did not force on them.
bool in_a_fight(const game::Match& match, const sim::Car& car) {
  constexpr double fighting_m = 90;
  return !match.mode().traits().races &&
         std::ranges::any_of(match.world().cars, [&](const sim::Car& other) {
           return other.team != car.team && other.active() &&
                  distance(other.position(), car.position()) < fighting_m;
         });
}

class Marshal {
 public:
  explicit Marshal(Inspection& inspection) : inspection_(inspection) {}

  void watch_turn(const game::Match& match, const sim::Outcome& outcome) {
    for (const sim::Car& car : match.world().cars) {
      if (in_a_fight(match, car)) logs_[car.id].last_shove_turn = match.turn();
    }
    for (const sim::Event& event : outcome.events) watch_event(match, event);
    // Elsewhere a car has reasons to stand still, and one that is stuck retires.
    if (!match.mode().traits().races) return;
    for (const sim::Car& car : match.world().cars) {
      if (car.active()) watch_progress(match, car);
    }
  }

  void report_once(std::string_view code, Vec2 in_world, std::string_view message) {
    // A designer knows a repeating map by the coordinates of its one tile.
    const content::Map& map = inspection_.map();
    const Vec2 at = in_world - map.terrain.shift_toward(map.extent.centre(), in_world);
    if (inspection_.reported_near(code, at, same_spot_m) || inspection_.full()) return;
    inspection_.report(code, inspection_.waypoint_near(at), at, message);
  }

 private:
  struct Log {
    std::optional<int> last_shove_turn;  ///< or in which it was in a fight
    Vec2 anchor;                         ///< where it was when it last got anywhere
    int anchor_turn = 0;
  };

  void watch_event(const game::Match& match, const sim::Event& event) {
    constexpr double crash_speed = 3;
    constexpr int turns_to_recover = 5;
    const sim::Car* car = event.car ? match.world().find(*event.car) : nullptr;
    if (event.type == sim::EventType::retire && car != nullptr) {
      report_once("stall", car->position(), "a car got stuck and retired");
    }
    if (event.type != sim::EventType::impact) return;
    if (event.other) {
      logs_[*event.car].last_shove_turn = logs_[*event.other].last_shove_turn = match.turn();
      return;
    }
    // A car that has just been pushed, or has just left a fight, says nothing about the map.
    const std::optional<int> shoved = logs_[*event.car].last_shove_turn;
    if (event.speed < crash_speed || (shoved && match.turn() - *shoved <= turns_to_recover)) return;
    if (car == nullptr) return;
    report_once("crash", *event.at, fmt::format("a car crashed at {:.0f} m/s", *event.speed));
  }

  void watch_progress(const game::Match& match, const sim::Car& car) {
    constexpr double progress_m = 15;
    constexpr int patience_turns = 15;
    Log& log = logs_[car.id];
    if (log.anchor_turn == 0 || distance(log.anchor, car.position()) > progress_m) {
      log.anchor = car.position();
      log.anchor_turn = match.turn();
    } else if (match.turn() - log.anchor_turn == patience_turns) {
      report_once("stall", car.position(),
                  fmt::format("a car stalled for {} turns", patience_turns));
    }
  }

  Inspection& inspection_;
  std::map<CarId, Log> logs_;
};

}  // namespace

void test_drive(Inspection& inspection) {
  try {
    game::Match match = game::Match::create(inspection.atlas, test_drive_setup(inspection), 1);
    // Cars that cannot stop always end in a crash.
    if (match.rules().min_speed > 0) return;
    Marshal marshal(inspection);
    while (match.phase() == game::Phase::running) marshal.watch_turn(match, match.advance({}));
    if (!match.mode().traits().races) return;
    const auto& cars = match.world().cars;
    if (std::ranges::count(cars, sim::Status::finished, &sim::Car::status) == 0) {
      marshal.report_once("stall", cars.front().position(),
                          "the drive ended with no car having finished");
    }
  } catch (const Refusal& refusal) {
    inspection.findings.push_back(
        {"no_match",
         inspection.root.problem(std::string("no match can start: ") + refusal.what())});
  }
}

}  // namespace wreckon::cli::check
