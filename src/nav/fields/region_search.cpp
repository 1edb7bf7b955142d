#include <queue>
#include <utility>

#include "fields/sectors.hpp"

namespace wreckon::nav::sectors {
namespace {

// Without a little greed, open ground has so many equal routes that the search floods it.
constexpr double region_search_weight = 1.05;

/// The cell `along` cells down the side of a sector that faces `step`.
Cell border_cell(Cell step, int along) {
  constexpr int last = sector_cells - 1;
  if (step.x == 0) return {along, step.y > 0 ? last : 0};
  return {step.x > 0 ? last : 0, along};
}

double distance_to_area(const Aabb& area, Vec2 point) {
  return distance(Box{area.centre(), {1, 0}, area.size().x / 2, area.size().y / 2}, point);
}

class RegionSearch {
 public:
  RegionSearch(const Sectors& sectors, RegionId from, Vec2 goal, Room room)
      : sectors_(sectors), goal_(goal), room_(room) {
    const Vec2 start = bounds_of(from).centre();
    // Nothing is gained by going farther out than just round the outermost wall.
    limits_ = merge(sectors.extent(), merge(around(start), around(goal))).grown(sector_cells);
    reach(from, {from, start, 0});
  }

  Chain run(std::optional<RegionId> to, int budget, std::vector<Aabb>* searched) {
    RegionId closest = open_.top().second;
    double closest_m = infinity;
    while (!open_.empty()) {
      const RegionId region = open_.top().second;
      open_.pop();
      if (region == to) return chain_to(region, Verdict::found);
      if (std::exchange(visits_.at(region).closed, true)) continue;
      if (budget-- == 0) return chain_to(closest, Verdict::partial);

      const Aabb bounds = bounds_of(region);
      if (searched != nullptr) searched->push_back(bounds.grown(0.5));
      if (const double left_m = distance_to_area(bounds, goal_); left_m < closest_m) {
        closest = region;
        closest_m = left_m;
      }
      for (int move = 0; move < 8; move += 2) cross_border(region, grid_moves[move]);
    }
    return chain_to(closest, Verdict::unreachable);
  }

 private:
  struct Visit {
    RegionId parent;
    Vec2 entry;
    double cost_m = 0;
    bool closed = false;
  };
  using Waiting = std::pair<double, RegionId>;

  Aabb bounds_of(RegionId region) const {
    return sectors_.regions(region.sector, room_)
        ->bounds[region.label - 1]
        .shifted(region.sector.frame().origin);
  }

  double priority(const Visit& visit) const {
    return visit.cost_m + region_search_weight * distance(visit.entry, goal_);
  }

  /// Enters each region across the border at the cell that lies most nearly on the way.
  void cross_border(RegionId region, Cell step) {
    const SectorId next = region.sector.beside(step);
    const Frame frame = next.frame();
    if (!overlaps(frame.area(), limits_)) return;
    const auto inside = sectors_.regions(region.sector, room_);
    const auto outside = sectors_.regions(next, room_);
    const Visit here = visits_.at(region);
    const auto detour_m = [&](const Visit& visit) {
      return visit.cost_m + distance(visit.entry, goal_);
    };

    std::map<int, Visit> entries;
    for (int along = 0; along < sector_cells; ++along) {
      const Cell cell = border_cell(Cell{} - step, along);
      const int label = outside->label(cell);
      if (label == 0 || inside->label(border_cell(step, along)) != region.label) continue;
      const Vec2 entry = frame.centre_of(cell);
      const Visit visit{region, entry, here.cost_m + distance(here.entry, entry)};
      Visit& best = entries.try_emplace(label, visit).first->second;
      if (detour_m(visit) < detour_m(best)) best = visit;
    }
    for (const auto& [label, visit] : entries) reach({next, label}, visit);
  }

  void reach(RegionId region, const Visit& visit) {
    const auto [known, fresh] = visits_.try_emplace(region, visit);
    if (!fresh && (known->second.closed || priority(known->second) <= priority(visit))) return;
    known->second = visit;
    open_.emplace(priority(visit), region);
  }

  Chain chain_to(RegionId region, Verdict verdict) const {
    std::vector<RegionId> regions{region};
    while (visits_.at(region).parent != region) {
      region = visits_.at(region).parent;
      regions.push_back(region);
    }
    std::ranges::reverse(regions);
    return {verdict, std::move(regions)};
  }

  const Sectors& sectors_;
  Vec2 goal_;
  Room room_;
  Aabb limits_;
  std::map<RegionId, Visit> visits_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> open_;
};

}  // namespace

Chain search_regions(const Sectors& sectors, RegionId from, std::optional<RegionId> to, Vec2 goal,
                     Room room, int budget, std::vector<Aabb>* searched) {
  return RegionSearch(sectors, from, goal, room).run(to, budget, searched);
}

}  // namespace wreckon::nav::sectors
