#include <fmt/format.h>

#include <set>

#include "check/inspection.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::cli::check {
namespace {

/// Roads that can all be reached from one another.
struct Network {
  std::set<std::string> paths;
  double length_m = 0;
};

std::vector<Network> networks_of(const nav::RoadGraph& graph) {
  std::vector<Network> networks;
  std::vector<bool> seen(graph.roads().size());
  for (std::uint32_t first = 0; first < seen.size(); ++first) {
    if (seen[first]) continue;
    Network& network = networks.emplace_back();
    for (std::vector<std::uint32_t> open{first}; !open.empty();) {
      const std::uint32_t index = open.back();
      open.pop_back();
      if (seen[index]) continue;
      seen[index] = true;
      const nav::Road& road = graph.roads()[index];
      network.paths.insert(road.line.name);
      network.length_m += road.line.length_m;
      for (const std::uint32_t junction : {road.from, road.to}) {
        for (const nav::Leg& exit : graph.junctions()[junction].exits) open.push_back(exit.road);
      }
    }
  }
  return networks;
}

}  // namespace

void find_unconnected_roads(Inspection& inspection) {
  const content::Map& map = inspection.map();
  if (map.paths.size() < 2) return;
  const std::vector<Network> networks = networks_of(inspection.atlas->roads());
  const auto main = std::ranges::max_element(networks, {}, [&](const Network& network) {
    const bool raced = map.is_raced() && network.paths.contains(map.paths[*map.circuit].name);
    return std::pair(raced, network.length_m);
  });
  for (auto network = networks.begin(); network != networks.end(); ++network) {
    const auto path = std::ranges::find(map.paths, *network->paths.begin(), &content::Path::name);
    const bool alone = network->paths.size() == 1;
    // An arena's patrol routes need not meet, since cars cross the open ground between them.
    const bool patrol = map.mode.traits().open_ground && (path->loop || !alone) && !path->walls;
    if (network == main || patrol || main->paths.contains(path->name)) continue;
    inspection.report(
        "unconnected_road", inspection.origins.paths[path - map.paths.begin()],
        path->centre.front().position,
        fmt::format("{}; a path's end joins another road within {} m of its edge",
                    alone ? "the road connects to nothing"
                          : "this road and those that it meets connect to nothing else",
                    content::join_reach_m));
  }
}

void find_open_loops(Inspection& inspection) {
  const content::Map& map = inspection.map();
  // Among other roads, or in a mode that was asked for, it may be just what it says.
  if (map.paths.size() != 1 || inspection.root["mode"]) return;
  const content::Path& path = map.paths.front();
  const Vec2 end = path.centre.back().position;
  if (path.loop || path.waypoints.size() < 4 ||
      distance(end, path.centre.front().position) > content::join_reach_m)
    return;
  inspection.report("open_loop", inspection.origins.paths.front(), end,
                    R"(the path ends where it starts, but is no circuit without "loop": true)");
}

}  // namespace wreckon::cli::check
