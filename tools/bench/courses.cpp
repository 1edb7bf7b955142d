// Races on generated road networks: who finishes, and how good the ace's choice of route is.
//
//   bench_courses [COUNT [FIRST_SEED]]
//   bench_courses map SEED      prints one of the networks
#include <fmt/format.h>

#include "support/cpu_time.hpp"
#include "support/networks.hpp"
#include "support/racing.hpp"
#include "wreckon/nav/course.hpp"

namespace {

using namespace wreckon;

const std::vector<std::string> all_chassis{"reference", "light", "medium", "heavy"};

struct Totals {
  int cars = 0;
  int finished = 0;
  int cut_off_cars = 0;
  int retired = 0;
  int missed = 0;
  int penalties = 0;
  int contacts = 0;
  int routes = 0;
  std::vector<double> over_the_best;
  std::vector<double> derive_ms;
};

void race_a_field(const nav::AtlasPtr& atlas, bool has_a_way, std::uint64_t seed, Totals& totals) {
  game::Setup setup = test::mixed_field();
  setup.chassis = all_chassis;
  setup.laps = 2;
  game::Match match = game::Match::create(atlas, setup, seed);
  while (match.phase() == game::Phase::running) {
    for (const sim::Event& event : match.advance({}).events) {
      totals.missed += event.type == sim::EventType::missed ? 1 : 0;
      totals.penalties += event.type == sim::EventType::penalty ? 1 : 0;
      totals.contacts += event.type == sim::EventType::impact ? 1 : 0;
    }
  }
  for (const sim::Car& car : match.world().cars) {
    const bool as_due = car.status == (has_a_way ? sim::Status::finished : sim::Status::retired);
    ++(has_a_way ? totals.cars : totals.cut_off_cars);
    (has_a_way ? totals.finished : totals.retired) += as_due ? 1 : 0;
    if (!as_due)
      fmt::print("network {}: car {} is {} at ({:.0f}, {:.0f})\n", seed, car.id,
                 name_of(car.status), car.position().x, car.position().y);
  }
}

void compare_routes(const nav::AtlasPtr& atlas, std::uint64_t seed, Totals& totals) {
  constexpr std::size_t most_routes = 256;
  const std::string& chassis = all_chassis[seed % all_chassis.size()];
  const double chosen_s = test::lone_race_s(atlas, chassis, nullptr);
  const content::Index index = atlas->catalogue().chassis_named(chassis);
  double best_s = chosen_s;
  for (const nav::CourseRoute& route : atlas->course().graph().all_routes(most_routes)) {
    // Driving round an obstacle over open ground is no route.
    const auto times = atlas->course().times(
        index, atlas->catalogue().tyres_named(atlas->catalogue().chassis[index].stock_tyres));
    if (std::ranges::any_of(route, [&](nav::LinkId link) { return times[link].obstructed; }))
      continue;
    best_s = std::min(best_s, test::lone_race_s(atlas, chassis, &route));
    ++totals.routes;
  }
  totals.over_the_best.push_back(std::isinf(chosen_s) ? infinity : chosen_s / best_s - 1);
  if (totals.over_the_best.back() > 0.02)
    fmt::print("network {}: the ace in a {} took {:.1f} s, against {:.1f} s\n", seed, chassis,
               chosen_s, best_s);
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (words.size() == 2 && words[0] == "map") {
    fmt::print("{}\n", test::random_network(std::stoull(words[1])).text);
    return 0;
  }
  const std::uint64_t networks = words.empty() ? 500 : std::stoull(words[0]);
  const std::uint64_t first = words.size() < 2 ? 1 : std::stoull(words[1]);
  Totals totals;
  for (std::uint64_t seed = first; seed < first + networks; ++seed) {
    const test::Network network = test::random_network(seed);
    const nav::AtlasPtr atlas = test::atlas_from(network.text);
    totals.derive_ms.push_back(test::cpu_us([&] { atlas->course().warm_up(); }) / 1000);
    race_a_field(atlas, network.has_a_way, seed, totals);
    if (network.has_a_way) compare_routes(atlas, seed, totals);
  }
  std::ranges::sort(totals.over_the_best);
  std::ranges::sort(totals.derive_ms);
  fmt::print("with a way: {} of {} cars finished; with none: {} of {} retired\n", totals.finished,
             totals.cars, totals.retired, totals.cut_off_cars);
  fmt::print("{} contacts, {} missed checkpoints, {} penalties\n", totals.contacts, totals.missed,
             totals.penalties);
  const std::vector<double>& over = totals.over_the_best;
  if (over.empty()) return 0;
  fmt::print(
      "the ace's lap over the best of all routes ({} driven): median {:.2f}%, 99th percentile "
      "{:.2f}%, worst {:.2f}%\n",
      totals.routes, 100 * over[over.size() / 2], 100 * over[over.size() * 99 / 100],
      100 * over.back());
  fmt::print("deriving a course: median {:.1f} ms, worst {:.1f} ms\n",
             totals.derive_ms[networks / 2], totals.derive_ms.back());
}
