#include "contact_groups.hpp"

#include <numeric>
#include <utility>

#include "sweep.hpp"

namespace wreckon::sim::physics {
namespace {

// A bounce can reach what the flight did not, and then the group grows and is solved again. After
// this many rounds it takes in all that it could reach, at the 2 m a step that Box2D allows.
constexpr int most_redos = 4;
constexpr double neighbourhood_m = 2.0 * steps_per_slice;

}  // namespace

ContactGroups::ContactGroups(const content::Terrain& terrain, std::span<Mover> movers)
    : terrain_(terrain), movers_(movers), nodes_(movers.size()), west_to_east_(movers.size()) {
  std::iota(west_to_east_.begin(), west_to_east_.end(), 0);
}

void ContactGroups::resolve_slice(double start_s, std::vector<Impact>& impacts) {
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    nodes_[i].parent = i;
    note_new_path(i);
    if (movers_[i].steady_slices > 0) {
      --movers_[i].steady_slices;
      nodes_[i].unchecked = false;
    }
  }
  int round = 0;
  for (;; ++round) {
    const double margin_m = round <= most_redos ? touching_m : neighbourhood_m;
    find_cars_touched(margin_m);
    find_walls_touched(margin_m);
    if (!solve_grown_groups()) break;
  }
  if (round == 0) return;

  for (Node& group : nodes_) {
    for (Impact impact : group.impacts) {
      impact.t += start_s;
      impacts.push_back(impact);
    }
    group.members.clear();
    group.faces.clear();
    group.impacts.clear();
  }
}

void ContactGroups::note_new_path(std::size_t i) {
  const Body& start = movers_[i].path.front();
  Node& node = nodes_[i];
  node.sweep = sweep_of(movers_[i]);
  node.bounds = bounds_of(node.sweep);
  // A car that has not moved can be touched, but touches nothing.
  node.unchecked = std::ranges::any_of(movers_[i].path, [&](const Body& body) {
    return body.x != start.x || body.y != start.y || body.turned != start.turned;
  });
}

std::size_t ContactGroups::root_of(std::size_t i) {
  while (nodes_[i].parent != i) i = nodes_[i].parent = nodes_[nodes_[i].parent].parent;
  return i;
}

ContactGroups::Node& ContactGroups::reopen_group(std::size_t i) {
  const std::size_t root = root_of(i);
  Node& group = nodes_[root];
  if (group.members.empty()) group.members.push_back(&movers_[root]);
  group.unsolved = true;
  return group;
}

void ContactGroups::join(std::size_t a, std::size_t b) {
  Node* kept = &reopen_group(a);
  Node* merged = &reopen_group(b);
  if (kept->members.size() < merged->members.size()) std::swap(kept, merged);
  kept->members.insert(kept->members.end(), merged->members.begin(), merged->members.end());
  for (const content::Wall& face : merged->faces) add_once(face, kept->faces);
  merged->parent = kept->parent;
  merged->unsolved = false;
  merged->members.clear();
  merged->faces.clear();
  merged->impacts.clear();
}

void ContactGroups::find_cars_touched(double margin_m) {
  const auto west = [&](std::size_t i) { return std::pair(nodes_[i].bounds.low.x, i); };
  if (!std::ranges::is_sorted(west_to_east_, {}, west)) std::ranges::sort(west_to_east_, {}, west);

  for (auto first = west_to_east_.begin(); first != west_to_east_.end(); ++first) {
    const std::size_t a = *first;
    const Aabb reach = nodes_[a].bounds.grown(margin_m);
    for (const std::size_t b : std::span(first + 1, west_to_east_.end())) {
      if (nodes_[b].bounds.low.x > reach.high.x) break;
      if (overlaps(reach, nodes_[b].bounds) && (nodes_[a].unchecked || nodes_[b].unchecked) &&
          !(movers_[a].car->queueing && movers_[b].car->queueing) && root_of(a) != root_of(b) &&
          separation(nodes_[a].sweep, nodes_[b].sweep) <= margin_m &&
          may_touch(movers_[a], movers_[b], margin_m)) {
        join(a, b);
      }
    }
  }
}

void ContactGroups::find_walls_touched(double margin_m) {
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (!std::exchange(nodes_[i].unchecked, false)) continue;
    const Box reach = nodes_[i].sweep.grown(margin_m);
    terrain_.for_each_wall_in(nodes_[i].bounds.grown(margin_m), [&](const content::Wall& wall) {
      if (overlaps(reach, wall.segment) &&
          add_faces_met(movers_[i], wall, nodes_[root_of(i)].faces)) {
        reopen_group(i);
      }
    });
  }
}

bool ContactGroups::solve_grown_groups() {
  bool solved_any = false;
  for (Node& group : nodes_) {
    if (!std::exchange(group.unsolved, false)) continue;
    // Box2D's result depends on the order of its bodies, so make that the order of ids.
    std::ranges::sort(group.members);
    group.impacts = scratch_.resolve_contacts(group.members, group.faces);
    for (const Mover* mover : group.members) note_new_path(mover - movers_.data());
    solved_any = true;
  }
  return solved_any;
}

}  // namespace wreckon::sim::physics
