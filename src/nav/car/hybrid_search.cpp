#include "car/hybrid_search.hpp"

#include "car/tree.hpp"
#include "wreckon/nav/trace.hpp"

namespace wreckon::nav::car {
namespace {

/// How many times a tree may start again with finer cells, beyond twice the depth.
constexpr int spare_refinements = 1;
/// A shot is not worth taking when the flow shows that the way round is this much longer.
constexpr double hopeless_detour = 1.15;
/// The share of a destination's radius by which a route stops short of its middle.
constexpr double stopping_share = 0.6;
// Once it has a route, the search goes on a little longer among the nodes that could do clearly
// better.
constexpr int patience = 60;
constexpr double worthwhile_share = 0.95;
constexpr double drawn_cell_m = 0.4;

class HybridSearch {
 public:
  HybridSearch(const SearchArea& area, const CarQuery& query, const Pose& start, Effort effort)
      : area_(area),
        query_(query),
        effort_(effort),
        forward_(area, query, start, false,
                 area.flow_to(query.to.position, query.to.heading ? 0 : query.to.radius_m),
                 effort.depth / 2) {
    if (!query.to.heading) return;
    backward_.emplace(area, query, query.car.axle_at({query.to.position, *query.to.heading}), true,
                      area.flow_to(query.car.centre_at(start).position, 0), effort.depth / 2);
  }

  Plan run() {
    if (forward_.nodes().front().flow_m == infinity) return best_effort(Verdict::unreachable);
    while (expanded_ < effort_.budget) {
      // The tree with fewer choices is the one hemmed in, and shots get out more easily than in.
      Tree& tree = backward_ && backward_->waiting() < forward_.waiting() ? *backward_ : forward_;

      if (const auto node = tree.take()) {
        visit(tree, *node);
      } else if (best_) {
        break;
      } else if (tree.fineness() < 2 * effort_.depth + spare_refinements) {
        tree.refine();
      } else {
        return best_effort(Verdict::unreachable);
      }
    }
    return best_ ? Plan{Verdict::found, *best_, expanded_} : best_effort(Verdict::partial);
  }

  void record(Trace& trace) const {
    trace.flows.push_back({area_.frame(), forward_.flow()});
    for (const Tree* tree : {&forward_, backward_ ? &*backward_ : nullptr}) {
      if (tree == nullptr) continue;
      for (const Tree::Node& node : tree->nodes()) {
        const Vec2 centre = query_.car.centre_at(node.pose).position;
        if (node.priced) trace.searched.push_back(around(centre, drawn_cell_m / 2));
      }
    }
  }

 private:
  /// A node of each tree. `backward` is unused when there is only one.
  struct Pair {
    int forward = 0;
    int backward = 0;
  };

  void visit(Tree& tree, int index) {
    if (best_ && tree.least_price(index) > best_price_ * worthwhile_share) return;
    ++expanded_;
    const auto pair_with = [&](int other) {
      return tree.backward() ? Pair{other, index} : Pair{index, other};
    };
    const PricedCurves curves = curves_for(pair_with(0));
    if (!tree.confirm(index, curves.front().price < infinity ? curves.front().price : 0)) return;

    const Tree::Node& node = tree.nodes()[index];
    shoot(pair_with(0), curves, node.flow_m / hopeless_detour - 2 * area_.frame().cell_m);
    if (backward_) {
      const auto met = (tree.backward() ? forward_ : *backward_).near(node.pose);
      if (met > 0) shoot(pair_with(*met), curves_for(pair_with(*met)), 0);
    }
    tree.expand(index);
  }

  PricedCurves curves_for(Pair pair) const {
    const Tree::Node& from = forward_.nodes()[pair.forward];
    const CarShape& car = query_.car;
    if (backward_) {
      const Tree::Node& to = backward_->nodes()[pair.backward];
      return cheapest_of(curves_between(from.pose, to.pose, car.turn_radius_m), query_.costs,
                         {from.gear, to.gear});
    }
    const Destination& to = query_.to;
    const bool there = distance(car.centre_at(from.pose).position, to.position) <= to.radius_m;
    const double short_m = car.axle_to_centre_m() + stopping_share * to.radius_m;
    return cheapest_of(
        there ? Curves(1) : curves_toward(from.pose, to.position, car.turn_radius_m, short_m),
        query_.costs, {from.gear, query_.arrival_gear});
  }

  void shoot(Pair pair, const PricedCurves& curves, double least_plausible) {
    const Tree::Node& from = forward_.nodes()[pair.forward];
    const double spent = from.cost + (backward_ ? backward_->nodes()[pair.backward].cost : 0);
    for (const PricedCurve& priced : curves) {
      if (spent + priced.price >= best_price_) return;
      if (priced.price < least_plausible || !area_.clear(from.pose, arcs_of(priced.curve)))
        continue;
      if (!best_) effort_.budget = std::min(effort_.budget, expanded_ + expanded_ / 3 + patience);
      best_price_ = spent + priced.price;
      best_ = route_to(pair.forward);
      for (const Arc& arc : priced.curve) best_->add(arc);
      if (!backward_) return;
      for (const Arc& arc : backward_->arcs_to(pair.backward)) best_->add(arc);
    }
  }

  Route route_to(int node) const {
    Route route{forward_.nodes().front().pose, {}};
    for (const Arc& arc : forward_.arcs_to(node)) route.add(arc);
    return route;
  }

  /// The route to the pose that has gained the most for the least driving.
  Plan best_effort(Verdict verdict) const {
    constexpr double cost_weight = 0.3;
    const auto nodes = forward_.nodes();
    const auto best = std::ranges::min_element(
        nodes, {}, [](const Tree::Node& node) { return node.flow_m + cost_weight * node.cost; });
    return {verdict, route_to(static_cast<int>(best - nodes.begin())), expanded_};
  }

  const SearchArea& area_;
  const CarQuery& query_;
  Effort effort_;
  Tree forward_;
  std::optional<Tree> backward_;
  std::optional<Route> best_;
  double best_price_ = infinity;
  int expanded_ = 0;
};

}  // namespace

Plan hybrid_search(const SearchArea& area, const CarQuery& query, const Pose& start, Effort effort,
                   Trace* trace) {
  HybridSearch search(area, query, start, effort);
  Plan plan = search.run();
  if (trace != nullptr) search.record(*trace);
  return plan;
}

}  // namespace wreckon::nav::car
