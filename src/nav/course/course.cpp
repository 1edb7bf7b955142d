#include "wreckon/nav/course.hpp"

#include "checkpoints.hpp"
#include "fields/shared_cache.hpp"
#include "link_times.hpp"
#include "route_path.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/nav/racing_line.hpp"

namespace wreckon::nav {

struct Course::Caches {
  struct Times : course::CourseTimes {
    Times(const Atlas& atlas, const Course& course, content::Index chassis, content::Index tyres)
        : CourseTimes(course::time_links(atlas, course, chassis, tyres)) {}
  };
  struct ChassisTimes {
    explicit ChassisTimes(std::size_t tyres) : by_tyres(tyres) {}
    std::vector<Lazy<Times>> by_tyres;
  };

  /// The routes that are kept add up to about this much road.
  static constexpr double most_road_m = 400'000;

  Caches(const Atlas& atlas, const CourseGraph& graph)
      : main_route(graph.main_route()),
        main(atlas.map(), atlas.catalogue(), graph, main_route),
        lines(static_cast<std::size_t>(std::clamp(most_road_m / graph.length_m, 32.0, 256.0))),
        times(atlas.catalogue().chassis.size()) {}

  const course::CourseTimes& times_for(const Course& course, content::Index chassis,
                                       content::Index tyres) const {
    const Atlas& atlas = *course.atlas_;
    return times[chassis]
        .get(atlas.catalogue().tyres.size())
        .by_tyres[tyres]
        .get(atlas, course, chassis, tyres);
  }

  CourseRoute main_route;
  RacingLines main;
  sectors::SharedCache<CourseRoute, RacingLines> lines;
  std::vector<Lazy<ChassisTimes>> times;
};

const Course& Atlas::course() const { return deriver().course_.get(deriver()); }

Course::Course(const Atlas& atlas) : atlas_(&atlas) {
  if (!atlas.map().circuit) return;
  course::Layout layout = course::lay_out(atlas);
  checkpoints_ = course::place_checkpoints(atlas, layout);
  graph_ = std::move(layout.graph);
  unreachable_ = std::move(layout.unreachable);
  caches_ = std::make_unique<const Caches>(atlas, graph_);

  // To the decimetre, so that another build's rounding seldom changes it.
  const auto mix_in = [&](double metres) {
    fingerprint_ = Dice(fingerprint_ + std::llround(metres * 10)).next();
  };
  for (const Checkpoint& checkpoint : checkpoints_) mix_in(checkpoint.distance_m);
  for (const Link& link : graph_.links) {
    mix_in(link.piece.length_m);
    mix_in(link.start_m);
  }
  index_samples();
  for (const content::Station& station : atlas.map().stations) {
    const CourseFix fix = locate(station.stop, 0, {});
    pit_stops_.push_back(fix.off_road_m < station.radius_m - 2 ? std::optional(fix.place)
                                                               : std::nullopt);
  }
}

Course::~Course() = default;

const RacingLines& Course::main_lines() const { return caches_->main; }

std::shared_ptr<const RacingLines> Course::lines(const CourseRoute& route) const {
  // The main route's live as long as the course, so this pointer owns nothing and costs nothing.
  if (route == caches_->main_route) return {std::shared_ptr<void>(), &caches_->main};
  return caches_->lines.get(route, [&] {
    return std::make_shared<const RacingLines>(atlas_->map(), atlas_->catalogue(), graph_, route);
  });
}

std::span<const LinkTime> Course::times(content::Index chassis, content::Index tyres) const {
  return caches_->times_for(*this, chassis, tyres).links;
}

double Course::seconds(content::Index chassis, content::Index tyres,
                       const CourseRoute& route) const {
  const course::CourseTimes& timed = caches_->times_for(*this, chassis, tyres);
  double total_s = timed.correction_s(route);
  for (const LinkId id : route) total_s += timed.links[id].seconds;
  return total_s;
}

CourseRoute Course::best_route(content::Index chassis, content::Index tyres,
                               std::span<const LinkId> through,
                               const std::function<double(LinkId)>& cost) const {
  const course::CourseTimes& timed = caches_->times_for(*this, chassis, tyres);
  const auto sum_s = [&](const CourseRoute& route) {
    double total_s = 0;
    for (const LinkId id : route) total_s += cost(id);
    return total_s;
  };
  CourseRoute best = graph_.best_route(through, cost);
  double least_s = sum_s(best) + timed.correction_s(best);
  for (const auto& [route, correction_s] : timed.corrections_s) {
    const auto is_on_it = [&](LinkId id) { return std::ranges::count(route, id) > 0; };
    if (!std::ranges::all_of(through, is_on_it) || sum_s(route) + correction_s >= least_s) continue;
    least_s = sum_s(route) + correction_s;
    best = route;
  }
  return best;
}

CourseRoute Course::quickest_route(content::Index chassis, content::Index tyres,
                                   std::span<const LinkId> through) const {
  const std::span<const LinkTime> link_times = times(chassis, tyres);
  return best_route(chassis, tyres, through, [&](LinkId link) { return cost_s(link_times[link]); });
}

void Course::warm_up() const {
  if (empty()) return;
  const content::Catalogue& catalogue = atlas_->catalogue();
  for (std::size_t i = 0; i < catalogue.chassis.size(); ++i) {
    const auto chassis = static_cast<content::Index>(i);
    const content::Index tyres = catalogue.tyres_named(catalogue.chassis[i].stock_tyres);
    lines(quickest_route(chassis, tyres))->lanes(chassis, tyres);
  }
}

}  // namespace wreckon::nav
