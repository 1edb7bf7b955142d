#include "racing.hpp"

#include <fmt/format.h>

namespace wreckon::test {

game::Setup unarmed_race(std::vector<std::string> drivers) {
  return {.mode = game::Mode::race,
          .cars = static_cast<int>(drivers.size()),
          .drivers = std::move(drivers),
          .chassis = {"reference"},
          .armed = false};
}

game::Setup mixed_field() {
  return unarmed_race(
      {"rookie", "regular", "ace", "rookie", "regular", "ace", "rookie", "regular"});
}

nav::AtlasPtr without_the_check(const nav::AtlasPtr& atlas) {
  auto catalogue = std::make_shared<content::Catalogue>(atlas->catalogue());
  for (content::Driver& driver : catalogue->drivers) driver.two_second_check = false;
  return std::make_shared<nav::Atlas>(std::shared_ptr<const content::Map>(atlas, &atlas->map()),
                                      std::move(catalogue));
}

std::string rough_loop(std::uint64_t seed) {
  constexpr std::array surfaces{"tarmac", "tarmac", "tarmac", "dirt", "sand", "ice"};
  Dice dice(seed);
  const std::size_t corners = 3 + dice.below(8);
  const double radius_m = dice.uniform(60, 260);
  const double sense = dice.chance(0.5) ? 1 : -1;
  std::string waypoints;
  for (std::size_t i = 0; i < corners; ++i) {
    const double bearing = sense * 2 * pi * (i + dice.uniform(-0.25, 0.25)) / corners;
    const Vec2 at = direction(bearing) * radius_m * dice.uniform(0.5, 1);
    waypoints += fmt::format("{}[{:.0f}, {:.0f}]", i > 0 ? ", " : "", at.x, at.y);
  }
  const double width_m = 6 + 20 * square(dice.uniform());
  const bool walls = dice.chance(0.7);
  const char* surface = surfaces[dice.below(surfaces.size())];
  const std::string mud =
      dice.chance(0.3)
          ? fmt::format(R"({{"surface": "mud", "rectangle": [0, 0, {0}, {0}]}})", radius_m)
          : "";
  return fmt::format(R"({{"format": 1, "ground": "grass", "surfaces": [{}], "paths": {{"main": {{
    "loop": true, "width": {:.1f}, "walls": {}, "surface": "{}", "waypoints": [{}]}}}}}})",
                     mud, width_m, walls, surface, waypoints);
}

RaceReport run_race(const nav::AtlasPtr& atlas, const game::Setup& setup, std::uint64_t seed) {
  RaceReport report{game::Match::create(atlas, setup, seed)};
  while (report.match.phase() == game::Phase::running) {
    game::Match before = report.match;
    std::vector<ai::Explanation> said;
    for (const sim::Event& event : report.match.advance({}).events) {
      report.finished += event.type == sim::EventType::finish ? 1 : 0;
      if (event.type != sim::EventType::impact) continue;
      // Explaining is slow, so a turn is played again for it only when it has a contact.
      if (said.empty()) before.advance({}, &said);
      const bool chosen = event.other && std::ranges::any_of(said, [&](const ai::Explanation& e) {
                            return (e.car == event.car || e.car == event.other) &&
                                   (e.decision == "lean" || e.decision == "ram");
                          });
      ++(chosen ? report.chosen_contacts : report.unchosen_contacts);
      report.wall_hits += event.other ? 0 : 1;
    }
  }
  return report;
}

}  // namespace wreckon::test
