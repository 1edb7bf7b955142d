#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/loadout.hpp"
#include "wreckon/content/mode.hpp"
#include "wreckon/content/path.hpp"
#include "wreckon/content/terrain.hpp"
#include "wreckon/content/wilderness.hpp"
#include "wreckon/content/zone.hpp"

namespace wreckon::content {

struct Obstacle {
  Polygon polygon;
  std::string meta;  ///< JSON for clients, or empty
};

struct SurfaceArea {
  Patch patch;
  std::string meta;
  bool under_roads = false;  ///< otherwise it covers them
};

struct Spawn {
  Pose pose;
  Entry entry;
  std::string meta;
};

/// Races must pass here, on the road that is nearest.
struct PlacedCheckpoint {
  Vec2 position;
  std::string meta;
};

/// The cells of a map that was drawn as text. Row 0 is the file's top row, at the highest y.
struct Cells {
  int columns = 0;
  int rows = 0;
  double size_m = 1;
  std::vector<std::uint8_t> blocked;  ///< row by row

  /// The grid's bottom left corner is the origin.
  Vec2 centre_of(int column, int row) const {
    return {(column + 0.5) * size_m, (rows - row - 0.5) * size_m};
  }
};

/// What the coordinates in a file count, where that is not metres.
struct FileUnit {
  std::string name;              ///< "scaled", "pixels" or "degrees"
  std::optional<double> metres;  ///< in one of them; degrees have no one length
};
BOOST_DESCRIBE_STRUCT(FileUnit, (), (name, metres))

/// A map, checked and frozen: its geometry is finite, and safe to hand to Box2D.
struct Map {
  std::string name;
  std::string source;   ///< a native path file that reads back as this map, whatever it came from
  std::string version;  ///< the digest of `source`
  Mode mode;            ///< the one it is played in unless another is asked for
  std::optional<FileUnit> file_unit;  ///< `source` is in metres, and does not keep this
  std::string meta;
  Aabb extent;  ///< holds everything; one tile of a repeating map
  std::vector<Path> paths;
  /// The path that races run on. Laps of a loop end at its distance 0. Any other path is a stage.
  std::optional<std::size_t> circuit;
  std::vector<PlacedCheckpoint> checkpoints;  ///< in order; with none, they are derived
  std::vector<Obstacle> obstacles;
  std::vector<SurfaceArea> surfaces;
  std::vector<std::vector<Vec2>> road_walls;  ///< polylines, open where roads meet or cross
  std::vector<Spawn> spawns;  ///< as written; a match derives any more that it needs
  std::vector<Station> stations;
  std::vector<Zone> zones;  ///< in order of name
  Wilderness wilderness;
  std::optional<Cells> cells;
  Terrain terrain;

  /// Any road will do for a stage if a match asks for one, but most are not meant for that.
  bool is_drawn_for_racing() const {
    return circuit && (mode.traits().races || paths[*circuit].loop);
  }
  /// Whether its own mode is a race, and it has a path for one.
  bool is_raced() const { return circuit && mode.traits().races; }
  /// Null if there is none.
  const Zone* zone_named(std::string_view wanted) const {
    const auto found = std::ranges::lower_bound(zones, wanted, {}, &Zone::name);
    return found != zones.end() && found->name == wanted ? &*found : nullptr;
  }
};

}  // namespace wreckon::content
