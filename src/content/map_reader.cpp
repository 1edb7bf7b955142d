#include <fmt/format.h>

#include "geometry/cell_shapes.hpp"
#include "geometry/landscape.hpp"
#include "limits.hpp"
#include "path_reader.hpp"
#include "shape_reader.hpp"
#include "wilderness_reader.hpp"
#include "wreckon/content/map_file.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::content {
namespace {

double heading_of_nearest_road(const std::vector<Path>& paths, Vec2 point) {
  double nearest_m = infinity;
  double heading = 0;
  for (const Path& path : paths) {
    if (length_squared(point - path.centre.front().position) >= square(nearest_m + path.length_m))
      continue;
    const PathPlace place = path.locate(point);
    if (std::abs(place.offset_m) >= nearest_m) continue;
    nearest_m = std::abs(place.offset_m);
    heading = heading_of(path.at(place.distance_m).tangent);
  }
  return heading;
}

void read_spawns(const JsonField& list, DraftMap& draft) {
  constexpr double largest_heading = 1000;
  for (const JsonField& field : list.items(most_cars)) {
    const Vec2 position{field["x"].coordinate(), field["y"].coordinate()};
    const JsonField given = field["heading"];
    const double heading = given ? wrap_angle(given.number(-largest_heading, largest_heading))
                                 : heading_of_nearest_road(draft.map.paths, position);
    draft.map.spawns.push_back({{position, heading}, read_entry(field), field["meta"].meta()});
    draft.origins.spawns.push_back(field);
  }
}

std::optional<Cells> read_cells(const JsonField& field) {
  if (!field) return std::nullopt;
  Cells cells{.size_m = field["size"].number(0.1, 100)};
  if (!field["rows"].expect(Json::Kind::array, "an array of strings")) return std::nullopt;
  for (const JsonField& row : field["rows"].items(most_cells_a_side)) {
    const std::string text = row.text(most_cells_a_side);
    if (cells.rows++ == 0) cells.columns = static_cast<int>(text.size());
    if (std::ssize(text) != cells.columns || text.find_first_not_of("#.") != std::string::npos) {
      row.complain(fmt::format(R"(each row must have {} cells, each "#" or ".")", cells.columns));
      return std::nullopt;
    }
    for (const char cell : text) cells.blocked.push_back(cell == '#' ? 1 : 0);
  }
  if (std::ranges::count(cells.blocked, 0) > 0) return cells;
  field.complain("no cell is free");
  return std::nullopt;
}

/// The ground, and what happens at the map's edge.
Terrain::Parts read_surroundings(const JsonField& root, const std::optional<Cells>& cells) {
  Terrain::Parts parts{.ground = root["ground"].choice_or(Surface::tarmac),
                       .bounds = read_rectangle(root["bounds"])};
  if (read_tuple(root["repeat"], 2, "[width, height]")) {
    const std::vector<JsonField> sides = root["repeat"].items();
    parts.repeat = {sides[0].number(smallest_tile_m, widest_map_m),
                    sides[1].number(smallest_tile_m, widest_map_m)};
  }
  if ((parts.bounds ? 1 : 0) + (parts.repeat ? 1 : 0) + (cells ? 1 : 0) > 1) {
    root[parts.repeat ? "repeat" : "bounds"].complain(
        R"(a map has at most one of "bounds", "repeat" and "cells")");
    parts.repeat.reset();
  }
  if (cells) parts.bounds = area_of(*cells);
  return parts;
}

std::vector<PlacedCheckpoint> read_checkpoints(const JsonField& list) {
  std::vector<PlacedCheckpoint> checkpoints;
  for (const JsonField& item : list.items(most_checkpoints)) {
    checkpoints.push_back({item.point(), item.is(Json::Kind::object) ? item["meta"].meta() : ""});
  }
  return checkpoints;
}

/// The open path that the file names. Otherwise loops come first, then walls, then length.
std::optional<std::size_t> read_circuit(const JsonField& field, const std::vector<Path>& paths) {
  const std::optional<std::string> name = field.optional_text();
  const auto merit = [&](const Path& path) {
    return std::tuple(!path.closed, path.name == name, path.loop, path.walls, path.length_m);
  };
  const auto best = std::ranges::max_element(paths, {}, merit);
  const bool found = best != paths.end() && !best->closed;
  if (name && (!found || best->name != name)) {
    std::vector<std::string> open;
    for (const Path& path : paths) {
      if (!path.closed) open.push_back(path.name);
    }
    field.complain(std::ranges::count(paths, *name, &Path::name) > 0
                       ? "races cannot run on a path that is closed"
                       : unknown_name("path", *name, open));
  }
  return found ? std::optional<std::size_t>(best - paths.begin()) : std::nullopt;
}

Mode mode_of(const JsonField& root, const Map& map) {
  if (const JsonField given = root["mode"]) return read_mode(given);
  if (root["repeat"] || root["wilderness"]) return Mode::wilderness;
  if (!map.circuit) return Mode::arena;
  if (root["circuit"] || !map.checkpoints.empty()) return Mode::race;
  const Path& circuit = map.paths[*map.circuit];
  const bool alone = map.paths.size() == 1;
  const bool track = circuit.walls || (alone && map.obstacles.empty());
  const bool stage = alone && !root["bounds"] && !root["cells"];
  return track && (circuit.loop || stage) ? Mode::race : Mode::arena;
}

/// Mistakes of the whole, which are worth telling only once its parts are sound.
void check_playable(const Map& map, const JsonField& root) {
  if (map.extent.low.x > map.extent.high.x) {
    root.complain(R"(there is nothing to drive on; add "paths" or "bounds")");
  } else if (map.mode.traits().races && !map.circuit) {
    root["mode"].complain("a race needs a path that is not closed");
  } else if (map.source.size() > most_file_bytes) {
    root.complain(fmt::format("as a native file, the map is over {} MB", most_file_bytes >> 20U));
  }
}

}  // namespace

Mode read_mode(const JsonField& field) {
  const auto mode = Mode::named(field.text());
  if (!mode && field.is(Json::Kind::string))
    field.complain(fmt::format(R"(a mode's name is {}, with no ".lua")", Mode::naming_rule));
  return mode.value_or(Mode());
}

DraftMap build_map(JsonReader& reader, std::string name, Heaps heaps) {
  read_format(reader);
  const JsonField root = reader.root();
  DraftMap draft;
  Map& map = draft.map;
  map.name = std::move(name);
  map.meta = root["meta"].meta();
  read_paths(root["paths"], heaps, draft);
  read_areas(root, draft);
  read_spawns(root["spawns"], draft);
  map.cells = read_cells(root["cells"]);
  map.stations = read_stations(root["stations"]);
  map.wilderness = read_wilderness(root["wilderness"]);
  map.checkpoints = read_checkpoints(root["checkpoints"]);
  map.circuit = read_circuit(root["circuit"], map.paths);
  map.mode = mode_of(root, map);
  build_landscape(map, read_surroundings(root, map.cells), root);
  map.source = readable_json(root.value());
  map.version = digest(map.source);
  if (reader.problems().empty()) check_playable(map, root);
  return draft;
}

}  // namespace wreckon::content
