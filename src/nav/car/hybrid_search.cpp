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
  HybridSearch(const Yard& yard, const CarQuery& query, const Pose& start, Effort effort)
      : yard_(yard),
        query_(query),
        effort_(effort),
        forth_(yard, query, start, false,
               yard.flow_to(query.to.position, query.to.heading ? 0 : query.to.radius_m),
               effort.depth / 2) {
    if (!query.to.heading) return;
    back_.emplace(yard, query, query.car.axle_at({query.to.position, *query.to.heading}), true,
                  yard.flow_to(query.car.centre_at(start).position, 0), effort.depth / 2);
  }

  Plan run() {
    if (forth_.nodes().front().flow_m == infinity) return best_effort(Verdict::unreachable);
    while (expanded_ < effort_.budget) {
      // The tree with fewer choices is the one hemmed in, and shots get out more easily than in.
      Tree& tree = back_ && back_->waiting() < forth_.waiting() ? *back_ : forth_;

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
    trace.flows.push_back({yard_.frame(), forth_.flow()});
    for (const Tree* tree : {&forth_, back_ ? &*back_ : nullptr}) {
      if (tree == nullptr) continue;
      for (const Tree::Node& node : tree->nodes()) {
        const Vec2 centre = query_.car.centre_at(node.pose).position;
        if (node.priced) trace.searched.push_back(around(centre, drawn_cell_m / 2));
      }
    }
  }

 private:
  /// A node of each tree. `back` is unused when there is only one.
  struct Pair {
    int forth = 0;
    int back = 0;
  };

  void visit(Tree& tree, int index) {
    if (best_ && tree.least_price(index) > best_price_ * worthwhile_share) return;
    ++expanded_;
    const auto pair_with = [&](int other) {
      return tree.backward() ? Pair{other, index} : Pair{index, other};
    };
    const Offers offers = offers_for(pair_with(0));
    if (!tree.confirm(index, offers.front().price < infinity ? offers.front().price : 0)) return;

    const Tree::Node& node = tree.nodes()[index];
    shoot(pair_with(0), offers, node.flow_m / hopeless_detour - 2 * yard_.frame().cell_m);
    if (back_) {
      const auto met = (tree.backward() ? forth_ : *back_).near(node.pose);
      if (met > 0) shoot(pair_with(*met), offers_for(pair_with(*met)), 0);
    }
    tree.expand(index);
  }

  Offers offers_for(Pair pair) const {
    const Tree::Node& from = forth_.nodes()[pair.forth];
    const CarShape& car = query_.car;
    if (back_) {
      const Tree::Node& to = back_->nodes()[pair.back];
      return cheapest_of(curves_between(from.pose, to.pose, car.turn_radius_m), query_.tariff,
                         {from.gear, to.gear});
    }
    const Destination& to = query_.to;
    const bool there = distance(car.centre_at(from.pose).position, to.position) <= to.radius_m;
    const double short_m = car.axle_to_centre_m() + stopping_share * to.radius_m;
    return cheapest_of(
        there ? Curves(1) : curves_toward(from.pose, to.position, car.turn_radius_m, short_m),
        query_.tariff, {from.gear, query_.arrival_gear});
  }

  void shoot(Pair pair, const Offers& offers, double least_plausible) {
    const Tree::Node& from = forth_.nodes()[pair.forth];
    const double spent = from.cost + (back_ ? back_->nodes()[pair.back].cost : 0);
    for (const Offer& offer : offers) {
      if (spent + offer.price >= best_price_) return;
      if (offer.price < least_plausible || !yard_.clear(from.pose, arcs_of(offer.curve))) continue;
      if (!best_) effort_.budget = std::min(effort_.budget, expanded_ + expanded_ / 3 + patience);
      best_price_ = spent + offer.price;
      best_ = route_to(pair.forth);
      for (const Arc& arc : offer.curve) best_->add(arc);
      if (!back_) return;
      for (const Arc& arc : back_->arcs_to(pair.back)) best_->add(arc);
    }
  }

  Route route_to(int node) const {
    Route route{forth_.nodes().front().pose, {}};
    for (const Arc& arc : forth_.arcs_to(node)) route.add(arc);
    return route;
  }

  /// The route to the pose that has gained the most for the least driving.
  Plan best_effort(Verdict verdict) const {
    constexpr double thrift = 0.3;
    const auto nodes = forth_.nodes();
    const auto best = std::ranges::min_element(
        nodes, {}, [](const Tree::Node& node) { return node.flow_m + thrift * node.cost; });
    return {verdict, route_to(static_cast<int>(best - nodes.begin())), expanded_};
  }

  const Yard& yard_;
  const CarQuery& query_;
  Effort effort_;
  Tree forth_;
  std::optional<Tree> back_;
  std::optional<Route> best_;
  double best_price_ = infinity;
  int expanded_ = 0;
};

}  // namespace

Plan hybrid_search(const Yard& yard, const CarQuery& query, const Pose& start, Effort effort,
                   Trace* trace) {
  HybridSearch search(yard, query, start, effort);
  Plan plan = search.run();
  if (trace != nullptr) search.record(*trace);
  return plan;
}

}  // namespace wreckon::nav::car
