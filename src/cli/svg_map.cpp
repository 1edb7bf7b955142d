#include <fmt/format.h>

#include "svg.hpp"

// How a map looks. Its colours are muted, so that whatever is drawn over it stands out.
namespace wreckon::cli {
namespace {

using SurfaceColours = EnumArray<content::Surface, const char*>;
constexpr SurfaceColours ground_colours{
    {"#23272e", "#3b3026", "#213222", "#4d452d", "#2b221b", "#33474f"}};
constexpr SurfaceColours surface_colours{
    {"#3d434d", "#66513b", "#35522f", "#7d7047", "#453325", "#5e8594"}};
constexpr const char* wall_colour = "#c3c9d4";
constexpr const char* zone_colour = "#8fd6c0";
constexpr const char* station_colour = "#e6b84f";

}  // namespace

void Svg::map(const content::Map& map) {
  const content::Terrain::Parts& terrain = map.terrain.parts();
  rectangle(terrain.bounds.value_or(view_), {.fill = ground_colours[terrain.ground]});
  if (!terrain.repeat) {
    map_tile(map);
  } else {
    // The tile is drawn once, near the view, and its copies are moved from there.
    const Aabb view = view_;
    view_ = view.shifted(-map.terrain.shift_toward(map.extent.centre(), view.centre()));
    body_ += "<defs><g id=\"tile\">\n";
    map_tile(map);
    body_ += "</g></defs>\n";
    view_ = view;
    const Vec2 tile_px = *terrain.repeat * pixels_per_m_;
    const auto copies = [](double view_px, double side_px) {
      constexpr double most_each_way = 15;
      return static_cast<int>(std::min(std::ceil(view_px / side_px / 2) + 1, most_each_way));
    };
    const int rows = copies(size_px_.y, tile_px.y);
    const int columns = copies(size_px_.x, tile_px.x);
    for (int row = -rows; row <= rows; ++row) {
      for (int column = -columns; column <= columns; ++column) {
        body_ += fmt::format("<use href=\"#tile\" x=\"{:.2f}\" y=\"{:.2f}\"/>\n",
                             column * tile_px.x, row * tile_px.y);
      }
    }
  }
  if (const auto& goal = map.wilderness.destination) {
    circle(goal->position, goal->radius_m, {.stroke = "#ffffff", .dashed = true});
    label(goal->position, "destination");
  }
}

void Svg::map_tile(const content::Map& map) {
  const auto surfaces = [&](bool under_roads) {
    for (const content::SurfaceArea& area : map.surfaces) {
      if (area.under_roads != under_roads) continue;
      polygon(area.patch.polygon, {.fill = surface_colours[area.patch.surface]});
    }
  };
  surfaces(true);
  for (const content::Path& path : map.paths) road(path);
  surfaces(false);

  body_ += "<path d=\"";
  for (const content::Obstacle& obstacle : map.obstacles) trace(obstacle.polygon, true);
  end_element({.stroke = map.cells ? "none" : "#9aa3b2", .fill = "#687182", .width_px = 1});
  const Style wall{.stroke = wall_colour, .width_px = std::clamp(0.5 * pixels_per_m_, 0.6, 2.5)};
  for (const std::vector<Vec2>& line : map.road_walls) polyline(line, wall);
  if (const auto& bounds = map.terrain.parts().bounds) rectangle(*bounds, wall);
  landmarks(map);
}

void Svg::road(const content::Path& path) {
  std::vector<content::PathPoint> sections = path.centre;
  if (path.loop) sections.push_back(sections.front());
  std::vector<Vec2> outline;
  std::vector<Vec2> centre;
  for (const content::PathPoint& section : sections) {
    outline.push_back(section.beside(section.left_m));
    centre.push_back(section.position);
  }
  std::ranges::reverse(sections);
  for (const content::PathPoint& section : sections) {
    outline.push_back(section.beside(-section.right_m));
  }
  polygon(outline, {.fill = surface_colours[path.surface]});
  polyline(centre, {.stroke = wall_colour, .width_px = 0.7, .opacity = 0.3, .dashed = true});
}

void Svg::landmarks(const content::Map& map) {
  if (map.is_raced()) {
    const content::Path& circuit = map.paths[*map.circuit];
    const content::PathPoint start = circuit.at(circuit.length_m);
    polyline(std::array{start.beside(start.left_m), start.beside(-start.right_m)},
             {.stroke = "#ffffff", .width_px = 3});
  }
  for (const content::Zone& zone : map.zones) {
    polygon(zone.polygon, {.stroke = zone_colour, .opacity = 0.8, .dashed = true});
    label(zone.centre, zone.name, zone_colour);
  }
  for (const content::Station& station : map.stations) {
    circle(station.stop, station.radius_m, {.stroke = station_colour, .opacity = 0.8});
    label(station.stop, station.name, station_colour);
  }
  for (const content::Spawn& spawn : map.spawns) {
    const Vec2 ahead = direction(spawn.pose.heading) * 2;
    const Vec2 tail = spawn.pose.position - ahead;
    polygon(std::array{spawn.pose.position + ahead, tail + left_of(ahead) / 2,
                       tail - left_of(ahead) / 2},
            {.stroke = wall_colour, .width_px = 1, .opacity = 0.6});
  }
}

}  // namespace wreckon::cli
