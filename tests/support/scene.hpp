#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "wreckon/ai/situation.hpp"
#include "wreckon/game/match.hpp"

namespace wreckon::test {

/// A walled 200 m square with nothing in it.
inline constexpr std::string_view empty_square =
    R"({"format": 1, "bounds": [-100, -100, 100, 100]})";
/// Tarmac with no wall within 10 km.
inline constexpr std::string_view open_plain =
    R"({"format": 1, "bounds": [-10000, -10000, 10000, 10000]})";

/// The text of a native path file, with the shipped catalogue.
nav::AtlasPtr atlas_from(std::string_view map_json);
/// The same, with this JSON merge patch applied to the catalogue.
nav::AtlasPtr atlas_with(std::string_view map_json, std::string_view catalogue_patch);
/// A shipped map's name, or a file.
nav::AtlasPtr atlas_named(const std::string& map);

/// Runs a match to its end with the AI driving every car.
inline void play_out(game::Match& match) {
  while (match.phase() == game::Phase::running) match.advance({});
}

/// Puts down what the weapon drops, to lie there for good.
sim::Object& lay(const content::Catalogue& catalogue, sim::World& world, std::string_view weapon,
                 Vec2 position);

/// A few cars on a map, with no mode.
struct Scene {
  explicit Scene(std::string_view map_json = open_plain) : atlas(atlas_from(map_json)) {}
  explicit Scene(nav::AtlasPtr shared) : atlas(std::move(shared)) {}

  /// Adds a car on a team of its own, going `speed` along its heading.
  CarId add(Pose pose, double speed = 0, const content::Loadout& loadout = {},
            std::string_view driver = "ace");
  sim::Car& car(CarId id) { return *world.find(id); }
  Box body(CarId id) { return sim::body_of(atlas->catalogue(), car(id)); }
  sim::Setting setting() const { return {atlas->map().terrain, atlas->catalogue(), rules}; }

  /// What the car's driver has to go on. It lasts until the next call, or until the world changes.
  ai::Situation seen_by(CarId id, ai::Explanation* explanation = nullptr);
  /// Plays a turn. `orders` go to the cars in order; any cars left over coast.
  sim::Outcome play(std::vector<sim::Orders> orders = {});

  nav::AtlasPtr atlas;
  sim::Rules rules;
  sim::World world;
  sim::View view;
  std::uint64_t seed = 1;
  int turn = 1;
};

}  // namespace wreckon::test
