#include "car/tree.hpp"

#include <bit>

namespace wreckon::nav::car {
namespace {

// Greed finds a route far sooner, and smoothing wins back most of the length. Greed for the curves,
// which ignore obstacles, would have the car turn round where there is no room.
constexpr double flow_weight = 2.5;
constexpr double curve_weight = 1.1;

// In turning radii.
constexpr double full_step = 0.6;
constexpr double roomy_cell = 0.35;
constexpr double landmark_cell = 0.7;

/// A car that stands against a wall has to pull away gently, or its tail swings into it.
constexpr double gentle_steer = 0.2;

}  // namespace

Tree::Tree(const SearchArea& area, const CarQuery& query, const Pose& root, bool backward,
           FlowField flow, int fineness)
    : area_(area),
      query_(query),
      root_(root),
      backward_(backward),
      flow_(std::move(flow)),
      fineness_(fineness) {
  plant();
}

void Tree::plant() {
  nodes_ = {{.pose = root_,
             .gear = backward_ ? query_.arrival_gear : query_.gear,
             .flow_m = area_.metres_along(flow_, query_.car.centre_at(root_).position)}};
  open_ = {};
  open_.emplace(0, 0);
  best_in_cell_.clear();
  landmarks_.clear();
}

void Tree::refine() {
  ++fineness_;
  plant();
}

double Tree::priority(const Node& node) {
  return node.cost + std::max(flow_weight * node.flow_m, curve_weight * node.curve_price);
}

std::optional<int> Tree::take() {
  while (!open_.empty()) {
    const int node = open_.top().second;
    open_.pop();
    if (!nodes_[node].superseded) return node;
  }
  return std::nullopt;
}

bool Tree::confirm(int node, double curve_price) {
  Node& taken = nodes_[node];
  taken.curve_price = curve_price;
  const bool still_first = open_.empty() || priority(taken) <= open_.top().first;
  if (std::exchange(taken.priced, true) || still_first) return true;
  open_.emplace(priority(taken), node);
  return false;
}

// A step that meets a wall is cut short, not dropped, which is how a car works its way out of a
// slot. There its gains are centimetres, so the cells must be that small too.
void Tree::expand(int node) {
  const Pose pose = nodes_[node].pose;
  const double radius_m = query_.car.turn_radius_m;
  int& landmark =
      landmarks_.try_emplace(cell_of(pose, landmark_cell * radius_m), node).first->second;
  if (nodes_[node].cost < nodes_[landmark].cost) landmark = node;

  const double step_m = full_step * radius_m;
  std::array<Arc, 6> steps;
  int unhindered = 0;
  for (int i = 0; i < 6; ++i) {
    const Arc step{(i % 3 - 1) / radius_m, i < 3 ? step_m : -step_m};
    steps[i] = step.cut_to(area_.free_length(pose, step));
    if (node == 0 && step.curvature != 0 && steps[i].length_m() < step_m / 4) {
      const Arc gentle{step.curvature * gentle_steer, 2 * step.travel_m};
      if (area_.clear(pose, {&gentle, 1})) steps[i] = gentle;
    }
    unhindered += steps[i].length_m() >= step_m;
  }

  const bool cramped = unhindered == 0;
  const double cell_m = roomy_cell * radius_m / (cramped ? 2 << fineness_ : 1 + fineness_ / 2.0);
  for (const Arc& step : steps) {
    if (step.length_m() < cell_m / 2) continue;
    grow(node, step, cell_m);
    if (fineness_ > 1 && step.length_m() > 2 * cell_m) {
      grow(node, step.cut_to(step.length_m() / 2), cell_m);
    }
  }
}

void Tree::grow(int parent, const Arc& step, double cell_m) {
  const Node& from = nodes_[parent];
  const Arc driven{step.curvature, backward_ ? -step.travel_m : step.travel_m};
  const double paid = price(query_.costs, {&driven, 1}, {.before = from.gear});
  Node node{.pose = after(from.pose, step),
            .arc = driven,
            .gear = driven.gear(),
            .parent = parent,
            .cost = from.cost + paid,
            .curve_price = from.curve_price - paid};
  node.flow_m = area_.metres_along(flow_, query_.car.centre_at(node.pose).position);
  if (node.flow_m == infinity) return;

  const int index = static_cast<int>(nodes_.size());
  const auto [cell, fresh] = best_in_cell_.try_emplace(cell_of(node.pose, cell_m), index);
  if (!fresh) {
    // A cheaper arrival reopens the cell, unless it gains too little to be worth a second search.
    if (nodes_[cell->second].cost <= node.cost + cell_m / 2) return;
    nodes_[cell->second].superseded = true;
    cell->second = index;
  }
  nodes_.push_back(node);
  open_.emplace(priority(node), index);
}

std::uint64_t Tree::cell_of(const Pose& pose, double cell_m) const {
  const double cell_angle = cell_m / query_.car.turn_radius_m;
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  auto key = std::bit_cast<std::uint64_t>(cell_m);
  for (const double place : {pose.position.x / cell_m, pose.position.y / cell_m,
                             wrap_angle(pose.heading) / cell_angle}) {
    key = key * odd_multiplier + static_cast<std::int64_t>(std::floor(place));
  }
  return key;
}

std::optional<int> Tree::near(const Pose& pose) const {
  const auto found = landmarks_.find(cell_of(pose, landmark_cell * query_.car.turn_radius_m));
  return found == landmarks_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Arc> Tree::arcs_to(int node) const {
  std::vector<Arc> arcs;
  for (; node != 0; node = nodes_[node].parent) arcs.push_back(nodes_[node].arc);
  if (!backward_) std::ranges::reverse(arcs);
  return arcs;
}

}  // namespace wreckon::nav::car
