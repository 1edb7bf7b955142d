#include "trial.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "blame.hpp"
#include "game/state.hpp"
#include "support/racing.hpp"

namespace wreckon::test::gauntlet {
namespace {

// A car that stays this near one place for this long, with something to do, is in a deadlock.
constexpr double standing_m = 8;
constexpr int deadlock_turns = 75;
constexpr std::size_t turns_of_blame = 8;

game::Setup setup_of(const Trial& trial, Dice& dice) {
  constexpr std::array modes{game::Mode::race, game::Mode::arena, game::Mode::wilderness,
                             game::Mode::trails, game::Mode::arena};
  constexpr std::array turns{600, 120, 150, 60, 400};
  const bool has_a_player =
      trial.trouble == Trouble::parked_car || trial.trouble == Trouble::oncoming;
  game::Setup setup{.mode = modes[static_cast<std::size_t>(trial.subject)],
                    .players = has_a_player ? 1 : 0,
                    .armed = trial.subject == Subject::fighter,
                    .laps = 2,
                    .turns = turns[static_cast<std::size_t>(trial.subject)],
                    .full_physics = true};
  if (trial.subject != Subject::road_driver) {
    const int spare = trial.trouble == Trouble::wrecks ? 2 : setup.players;
    setup.cars = spare + 2 + static_cast<int>(dice.below(trial.subject == Subject::racer ? 5 : 3));
  }
  if (trial.subject == Subject::via)
    std::tie(setup.players, setup.teams) = std::pair(*setup.cars, 1);
  for (int i = 0; i < 7; ++i) {
    setup.drivers.emplace_back(std::array{"rookie", "regular", "ace"}[dice.below(3)]);
    setup.chassis.emplace_back(std::array{"light", "reference", "medium", "heavy"}[dice.below(4)]);
  }
  return setup;
}

nav::AtlasPtr atlas_of(const Trial& trial, double scale = 1) {
  const nav::AtlasPtr atlas = atlas_from(map_of(trial.country, trial.seed, scale));
  return trial.looking ? atlas : without_the_check(atlas);
}

class Run {
 public:
  explicit Run(const Trial& trial)
      : trial_(trial),
        dice_(trial.seed, 0, 0, "gauntlet"),
        match_(game::Match::create(atlas_of(trial), setup_of(trial, dice_), trial.seed)),
        upset_turn_(5 + static_cast<int>(dice_.below(20))) {
    match_.start();
    set_the_scene();
  }

  Findings play(const Observer& observe) {
    while (match_.phase() == game::Phase::running && !is_done()) {
      game::Inputs inputs{.orders = players_orders()};
      if (match_.turn() == upset_turn_) {
        upset(inputs);
        // A replay from any earlier would leave the throw out, and so spare every car.
        if (trial_.trouble == Trouble::thrown_off) played_.clear();
      }
      if (played_.size() == turns_of_blame) played_.erase(played_.begin());
      played_.push_back({match_, inputs});
      std::vector<ai::Explanation> said;
      const sim::Outcome outcome = match_.advance(inputs, observe ? &said : nullptr);
      if (observe) observe(played_.back().before, said, outcome);
      // A blow from another car may be reported just after the crash that it causes.
      std::vector<sim::Event> events = outcome.events;
      std::ranges::stable_sort(events, {}, [](const sim::Event& event) {
        return event.t + (event.other ? 0 : sim::slice_s);
      });
      for (const sim::Event& event : events) judge(event);
      find_deadlocks();
      ++found_.turns;
    }
    for (const sim::Car& car : cars()) {
      if (trial_.subject != Subject::racer || !is_a_subject(car)) continue;
      ++found_.racers;
      found_.finishers += car.status == sim::Status::finished ? 1 : 0;
      if (car.status != sim::Status::finished)
        note(found_.non_finishers, car.id, name_of(car.status));
    }
    return found_;
  }

 private:
  std::vector<sim::Car>& cars() { return match_.state().world.cars; }
  const content::Path& road() const { return match_.atlas()->map().paths[0]; }
  bool is_parked(const sim::Car& car) const {
    return trial_.trouble == Trouble::parked_car && car.id == 1;
  }
  bool is_oncoming(const sim::Car& car) const {
    return trial_.trouble == Trouble::oncoming && car.id == 1;
  }
  bool is_a_subject(const sim::Car& car) const {
    return !is_parked(car) && !is_oncoming(car) && car.id < first_wreck_;
  }

  bool is_done() {
    return std::ranges::none_of(
        cars(), [&](const sim::Car& car) { return is_a_subject(car) && has_work(car); });
  }
  bool has_work(const sim::Car& car) const {
    return car.active() && !is_parked(car) && !arrived_.contains(car.id);
  }

  bool is_free(const sim::Car& car, const Pose& pose, double gap_m) {
    const content::Catalogue& catalogue = match_.atlas()->catalogue();
    const Box body = sim::body_of(catalogue.chassis[car.chassis], pose);
    return !match_.atlas()->map().terrain.blocks(body.grown(0.2)) &&
           std::ranges::none_of(cars(), [&](const sim::Car& other) {
             return other.id != car.id && distance(other.position(), pose.position) < gap_m;
           });
  }

  Pose pose_on_the_road(double most_turn) {
    const content::PathPoint at = road().at(dice_.uniform(0, road().length_m));
    return {at.beside(dice_.uniform(-1, 1) * (at.left_m - 1.5)),
            heading_of(at.tangent) + dice_.uniform(-most_turn, most_turn)};
  }

  /// A car that will never move leaves room for any other to pass it.
  void leave_on_the_road(sim::Car& car, double most_turn) {
    constexpr double passing_m = 2.7;
    for (;;) {
      const Pose pose = pose_on_the_road(most_turn);
      const content::PathPlace place = road().locate(pose.position);
      const content::PathPoint at = road().at(place.distance_m);
      const Box body = sim::body_of(match_.atlas()->catalogue().chassis[car.chassis], pose);
      const double bend = distance(road().at(place.distance_m - 8).tangent,
                                   road().at(place.distance_m + 8).tangent);
      const double room_m = at.left_m + std::abs(place.offset_m) - body.reach(left_of(at.tangent));
      if (room_m < passing_m + 2 * bend || !is_free(car, pose, 20)) continue;
      car.motion = {pose};
      return;
    }
  }

  void set_the_scene() {
    if (trial_.trouble == Trouble::wrecks) first_wreck_ = cars().back().id - 1;
    for (sim::Car& car : cars()) {
      if (car.id >= first_wreck_) car.status = sim::Status::wrecked;
      if (trial_.subject == Subject::trail_rider && car.active()) continue;
      if (car.id >= first_wreck_ || is_parked(car))
        leave_on_the_road(car, is_parked(car) ? 0.2 : pi);
      if (!is_oncoming(car)) continue;
      leave_on_the_road(car, 0.1);
      car.motion.pose.heading = wrap_angle(car.motion.pose.heading + pi);
    }
    for (int i = 0; trial_.trouble == Trouble::objects && i < 6; ++i) {
      const content::Catalogue& catalogue = match_.atlas()->catalogue();
      const char* weapon = std::array{"mines", "spikes", "oil"}[i % 3];
      sim::World& world = match_.state().world;
      const Pose pose = pose_on_the_road(0);
      if (!is_free({}, pose, 12)) continue;
      lay(catalogue, world, weapon, pose.position).owner = 1;
    }
    game::State& state = match_.state();
    std::visit([&](auto& mode) { mode.adopt(state.context(*match_.atlas())); }, state.mode);
  }

  /// Round the road, or for a `via` subject sometimes to places anywhere on the map.
  std::vector<Vec2> route_for(const sim::Car& car) {
    const double from_m = road().locate(car.position()).distance_m;
    const double step_m =
        road().length_m / dice_.uniform(4, 9) * (is_oncoming(car) || dice_.chance(0.4) ? -1 : 1);
    const bool across_country = !is_oncoming(car) && !road().walls && dice_.chance(0.5);
    std::vector<Vec2> points;
    for (int i = 1; i <= (is_oncoming(car) ? 24 : 4); ++i) {
      const Vec2 point = road().at(from_m + i * step_m).position;
      points.push_back(across_country ? point * dice_.uniform(-1.3, 1.3) : point);
    }
    // Each ends at the edge of the road, so as to shut no other car in.
    const content::PathPoint end = road().at(from_m + (std::ssize(points) + 1) * step_m);
    points.push_back(end.beside(1.6 - end.right_m));
    return points;
  }

  std::vector<game::PlayerOrders> players_orders() {
    std::vector<game::PlayerOrders> orders;
    for (const sim::Car& car : std::span(cars()).first(match_.seats().size())) {
      if (is_parked(car)) {
        orders.push_back({.car = car.id, .move = sim::Move{}});
      } else if (match_.turn() == 1) {
        orders.push_back({.car = car.id, .via = route_for(car)});
      }
    }
    return orders;
  }

  void upset(game::Inputs& inputs) {
    if (trial_.trouble == Trouble::road_moved) {
      inputs.new_atlas = atlas_of(trial_, dice_.uniform(0.6, 1.45));
      for (const sim::Car& car : cars()) upset_at_[car.id] = match_.turn();
    }
    for (sim::Car& car : cars()) {
      if (trial_.trouble != Trouble::thrown_off || trial_.subject == Subject::trail_rider ||
          !car.active())
        continue;
      // Walls keep a car on its road, so there it is only spun round.
      const Pose pose{car.position() + direction(dice_.uniform(-pi, pi)) *
                                           (road().walls ? 0 : dice_.uniform(10, 120)),
                      dice_.uniform(-pi, pi)};
      if (!is_free(car, pose, 8)) continue;
      car.motion = {pose, direction(pose.heading + dice_.uniform(-1, 1)) *
                              dice_.uniform(0, road().walls ? 4 : 14)};
      upset_at_[car.id] = match_.turn() - 1;
    }
  }

  void note(std::vector<std::string>& list, CarId car, std::string_view what) const {
    list.push_back(fmt::format("{}, turn {}, car {}: {}", trial_.name(),
                               played_.back().before.turn(), car, what));
  }

  void judge(const sim::Event& event) {
    const int turn = played_.back().before.turn();
    if (event.type == sim::EventType::hit && event.object && trial_.subject != Subject::fighter)
      ++found_.objects_hit;
    if (event.type == sim::EventType::shot) stood_.erase(*event.car);
    if (event.type == sim::EventType::route && match_.via(*event.car).size() == 1 &&
        match_.state().records[*event.car - 1].route.ended) {
      arrived_.insert(*event.car);
    }
    if (event.type != sim::EventType::impact) return;
    found_.hard_crashes += *event.speed > hard_crash_speed ? 1 : 0;
    bool blamed = false;
    for (const std::optional<CarId> car : {event.car, event.other}) {
      if (!car) continue;
      const auto clear_turns = std::min<std::size_t>(played_.size(), turn - upset_at_[*car]);
      // A rider cannot brake, and lasts only until its room runs out.
      if (!blamed && *event.speed > hard_crash_speed && clear_turns > 0 &&
          trial_.subject != Subject::trail_rider &&
          could_have_braked(std::span(played_).last(clear_turns), event, *car)) {
        blamed = true;
        note(found_.avoidable_crashes, *car,
             fmt::format(
                 "{:.0f} m/s into {}", *event.speed,
                 event.other ? fmt::format("car {}", *event.car + *event.other - *car) : "a wall"));
      }
      if (event.other || *event.speed > hard_crash_speed) upset_at_[*car] = turn;
    }
  }

  void find_deadlocks() {
    for (const sim::Car& car : cars()) {
      auto& [place, since] =
          stood_.try_emplace(car.id, car.position(), match_.turn()).first->second;
      if (!has_work(car) || distance(place, car.position()) > standing_m)
        std::tie(place, since) = std::pair(car.position(), match_.turn());
      if (match_.turn() - since == deadlock_turns) note(found_.deadlocks, car.id, "it stands");
    }
  }

  Trial trial_;
  Dice dice_;
  game::Match match_;
  int upset_turn_;
  CarId first_wreck_ = UINT32_MAX;
  std::vector<PlayedTurn> played_;
  std::map<CarId, int> upset_at_;
  std::map<CarId, std::pair<Vec2, int>> stood_;
  std::set<CarId> arrived_;
  Findings found_;
};

}  // namespace

std::string Trial::name() const {
  return fmt::format("seed {} ({}, {}, {})", seed, name_of(subject), name_of(trouble),
                     name_of(country));
}

Findings run(const Trial& trial, const Observer& observe) { return Run(trial).play(observe); }

}  // namespace wreckon::test::gauntlet
