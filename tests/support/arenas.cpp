#include "arenas.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "wreckon/ai/gunner.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::test {

nav::AtlasPtr random_arena(std::uint64_t seed) {
  Dice dice(seed, 0, 0, "random arena");
  const Vec2 half{dice.uniform(50, 130), dice.uniform(50, 130)};
  std::vector<Box> blocks;
  std::vector<std::string> obstacles;
  for (std::size_t tries = dice.below(16); tries > 0; --tries) {
    const Box block{
        {dice.uniform(20 - half.x, half.x - 20), dice.uniform(20 - half.y, half.y - 20)},
        direction(dice.uniform(0, pi)),
        dice.uniform(3, 14),
        dice.uniform(1, 7)};
    if (std::ranges::any_of(blocks, [&](const Box& b) { return separation(b, block) < 8; }))
      continue;
    blocks.push_back(block);
    std::vector<std::string> corners;
    for (const Vec2 corner : block.corners()) {
      corners.push_back(fmt::format("[{:.2f},{:.2f}]", corner.x, corner.y));
    }
    obstacles.push_back(fmt::format(R"({{"polygon":[{}]}})", fmt::join(corners, ",")));
  }
  const std::string rim = fmt::format(
      R"("paths":{{"rim":{{"loop":true,"waypoints":[[{0},-{1}],[{0},{1}],[-{0},{1}],[-{0},-{1}]]}}}},)",
      half.x - 10, half.y - 10);
  return atlas_from(
      fmt::format(R"({{"format":1,"bounds":[-{0},-{1},{0},{1}],{2}"obstacles":[{3}]}})", half.x,
                  half.y, dice.chance(0.3) ? rim : "", fmt::join(obstacles, ",")));
}

nav::AtlasPtr rocky_arena(std::uint64_t seed) {
  Dice dice(seed, 0, 0, "rocky arena");
  const double half_m = dice.uniform(55, 130);
  std::vector<std::string> rocks(10 + dice.below(25));
  for (std::string& rock : rocks) {
    const Vec2 centre{dice.uniform(-half_m, half_m), dice.uniform(-half_m, half_m)};
    const double radius_m = dice.uniform(2, 14);
    std::vector<std::string> corners(3 + dice.below(6));
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec2 at =
          centre + direction(2 * pi * i / corners.size()) * radius_m * dice.uniform(0.6, 1.3);
      corners[i] = fmt::format("[{:.1f},{:.1f}]", at.x, at.y);
    }
    rock = fmt::format(R"({{"polygon":[{}]}})", fmt::join(corners, ","));
  }
  return atlas_from(fmt::format(
      R"({{"format":1,"ground":"{1}","bounds":[-{0},-{0},{0},{0}],"obstacles":[{2}]}})", half_m,
      std::array{"tarmac", "dirt", "grass", "sand"}[dice.below(4)], fmt::join(rocks, ",")));
}

nav::AtlasPtr random_grid(std::uint64_t seed) {
  constexpr double cell_m = 12;
  Dice dice(seed, 0, 0, "random grid");
  const std::size_t columns = 7 + dice.below(7);
  const std::size_t rows = 7 + dice.below(7);
  std::vector<std::string> cells(rows, std::string(columns, '.'));
  for (std::size_t blocks = dice.below(columns * rows / 14); blocks > 0; --blocks) {
    // The rim stays open, so that the starts are always joined.
    const std::size_t column = 1 + dice.below(columns - 2);
    const std::size_t row = 1 + dice.below(rows - 2);
    cells[row][column] = cells[rows - 1 - row][columns - 1 - column] = '#';
  }
  const Vec2 start{(0.5 + dice.below(columns / 2)) * cell_m, cell_m / 2};
  return atlas_from(
      fmt::format(R"({{"format":1,"mode":"trails","cells":{{"size":{},"rows":["{}"]}},"spawns":[)"
                  R"({{"x":{},"y":{},"heading":0}},{{"x":{},"y":{},"heading":{}}}]}})",
                  cell_m, fmt::join(cells, R"(",")"), start.x, start.y, columns * cell_m - start.x,
                  rows * cell_m - start.y, pi));
}

nav::AtlasPtr with_driver(const nav::AtlasPtr& atlas, content::Catalogue catalogue,
                          const content::Driver& driver) {
  catalogue.drivers.push_back(driver);
  return std::make_shared<const nav::Atlas>(
      std::shared_ptr<const content::Map>(atlas, &atlas->map()),
      std::make_shared<const content::Catalogue>(std::move(catalogue)));
}

nav::AtlasPtr with_loner(const nav::AtlasPtr& atlas) {
  content::Driver loner = atlas->catalogue().drivers[atlas->catalogue().driver_named("ace")];
  loner.name = "loner";
  loner.weights.focus = loner.weights.cover = 0;
  return with_driver(atlas, atlas->catalogue(), loner);
}

DuelResult play_duel(const nav::AtlasPtr& atlas, game::Mode mode, const Duellist& first,
                     const Duellist& second, std::uint64_t seed, const Watcher& watch,
                     DuelSize size) {
  game::Setup setup{.mode = mode,
                    .cars = 2 * size.cars_a_side,
                    .teams = 2,
                    .drivers = {first.driver, second.driver},
                    .armed = first.armed || second.armed,
                    .turns = size.turns};
  for (int pair = 0; pair < size.cars_a_side; ++pair) {
    for (const Duellist* side : {&first, &second})
      setup.entries.push_back({.loadout = {.chassis = side->chassis, .weapons = side->weapons}});
  }
  game::Match match = game::Match::create(atlas, setup, seed);
  std::vector<std::vector<ai::ShotsSeen>> shots_seen(setup.entries.size());
  while (!match.result()) {
    game::Inputs inputs;
    for (const sim::Car& car : match.world().cars) {
      const Bot& bot = (car.id % 2 == 1 ? first : second).bot;
      if (!bot || !car.active()) continue;
      const sim::Sight sight(match.world(), match.rules());
      ai::Situation seen =
          ai::situation_of(*atlas, match.rules(), sight.everything(), car, seed, match.turn());
      seen.shots_seen = shots_seen[car.id - 1];
      if (const auto move = bot(seen)) {
        inputs.orders.push_back(
            {.car = car.id, .move = move, .fire = ai::choose_shots(seen, *move)});
      }
    }
    const sim::Outcome outcome = match.advance(inputs);
    for (const sim::Event& event : outcome.events) {
      if (event.type == sim::EventType::shot)
        ai::remember(atlas->catalogue(), event, match.turn() - 1, shots_seen[*event.other - 1]);
    }
    if (watch) watch(match, outcome);
  }
  const game::Result& result = *match.result();
  DuelResult duel{.reached_limit = result.reason == "turn_limit", .turns = match.turn() - 1};
  if (result.reason == "last_standing") duel.winner = (result.winners.front() - 1) % 2;
  for (const sim::Car& car : match.world().cars)
    duel.lead += (car.id % 2 == 1 ? 1 : -1) * sim::condition(atlas->catalogue(), car);
  return duel;
}

}  // namespace wreckon::test
