#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <queue>

#include "car/curves.hpp"
#include "car/search_area.hpp"

namespace wreckon::nav::car {

/// One half of Hybrid A*: poses reached from one end of the route, the best in each cell of
/// position and heading. A tree that grows from the goal runs backward in time.
class Tree {
 public:
  struct Node {
    Pose pose;
    Arc arc;  ///< between it and its parent, as the car will drive it
    Gear gear = 0;
    int parent = -1;
    double cost = 0;
    double flow_m = 0;       ///< to the other end, round obstacles but turning on the spot
    double curve_price = 0;  ///< to the other end, ignoring obstacles: a lower bound until `priced`
    bool priced = false;
    bool superseded = false;
  };

  /// `flow` leads to the other end.
  Tree(const SearchArea& area, const CarQuery& query, const Pose& root, bool backward,
       FlowField flow, int fineness);

  bool backward() const { return backward_; }
  const FlowField& flow() const { return flow_; }
  std::span<const Node> nodes() const { return nodes_; }
  int fineness() const { return fineness_; }
  std::size_t waiting() const { return open_.size(); }
  /// About the least that a route through the node could cost.
  double least_price(int node) const {
    return nodes_[node].cost + std::max(nodes_[node].flow_m, nodes_[node].curve_price);
  }

  /// Starts again from the root, with smaller cells and steps.
  void refine();
  /// Takes the most promising node, if there is one.
  std::optional<int> take();
  /// Gives a node its true `curve_price`. False if that has sent it back to wait.
  bool confirm(int node, double curve_price);
  void expand(int node);

  /// The cheapest expanded node that stands roughly at `pose`.
  std::optional<int> near(const Pose& pose) const;
  /// Between the root and a node, in the order driven.
  std::vector<Arc> arcs_to(int node) const;

 private:
  using Cells = boost::unordered_flat_map<std::uint64_t, int>;
  using Waiting = std::pair<double, int>;

  static double priority(const Node& node);
  void plant();
  void grow(int parent, const Arc& step, double cell_m);
  std::uint64_t cell_of(const Pose& pose, double cell_m) const;

  const SearchArea& area_;
  const CarQuery& query_;
  Pose root_;
  bool backward_;
  FlowField flow_;
  int fineness_;
  std::vector<Node> nodes_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> open_;
  Cells best_in_cell_;
  Cells landmarks_;
};

}  // namespace wreckon::nav::car
