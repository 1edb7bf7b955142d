#include "fields/sectors.hpp"

#include "fields/clearance_field.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::nav::sectors {
namespace {

constexpr Frame sector_frame{{}, 1, sector_cells, sector_cells};
constexpr auto most_room = static_cast<Room>(Fields::clearance_cap_m / room_unit_m);

Aabb extent_of(const content::Terrain& terrain) {
  if (terrain.parts().repeat) return around({}, infinity);
  Aabb extent;
  for (const auto& wall : terrain.parts().walls) extent = merge(extent, bounds_of(wall.segment));
  return extent;
}

Regions label_regions(std::span<const Room> clearances, Room room) {
  Regions regions;
  std::vector<Cell> pending;
  const auto claim = [&](Cell cell) {
    if (cell.x < 0 || cell.y < 0 || cell.x >= sector_cells || cell.y >= sector_cells) return;
    const std::size_t at = sector_frame.index(cell);
    if (regions.labels[at] != 0 || clearances[at] < room) return;
    regions.labels[at] = regions.bounds.size() + 1;
    pending.push_back(cell);
  };
  for (int at = 0; at < cells_per_sector; ++at) {
    claim({at % sector_cells, at / sector_cells});
    if (pending.empty()) continue;
    Aabb bounds;
    while (!pending.empty()) {
      const Cell cell = pending.back();
      pending.pop_back();
      bounds = merge(bounds, around(sector_frame.centre_of(cell)));
      for (int move = 0; move < 8; move += 2) claim(cell + grid_moves[move]);
    }
    regions.bounds.push_back(bounds);
  }
  return regions;
}

}  // namespace

Frame SectorId::frame() const {
  Frame frame = sector_frame;
  frame.origin = Vec2{static_cast<double>(x), static_cast<double>(y)} * sector_cells;
  return frame;
}

bool SectorId::within_flow_of(SectorId other) const {
  return std::abs(x - other.x) <= flow_reach && std::abs(y - other.y) <= flow_reach;
}

SectorId sector_at(Vec2 point) {
  return {std::llround(std::floor(point.x / sector_cells)),
          std::llround(std::floor(point.y / sector_cells))};
}

Vec2 snapped(Vec2 point) { return {std::floor(point.x) + 0.5, std::floor(point.y) + 0.5}; }

Sectors::Sectors(const content::Terrain& terrain) : terrain_(terrain), extent_(extent_of(terrain)) {
  Clearances open;
  open.fill(most_room);
  open_clearances_ = std::make_shared<const Clearances>(open);
  open_regions_ = std::make_shared<const Regions>(label_regions(open, 0));
}

std::shared_ptr<const Sectors::Clearances> Sectors::clearances(SectorId sector) const {
  return clearances_.get(sector, [&]() -> std::shared_ptr<const Clearances> {
    const Frame frame = sector.frame();
    std::vector<Segment> walls;
    terrain_.for_each_wall_in(frame.area().grown(Fields::clearance_cap_m),
                              [&](const content::Wall& wall) { walls.push_back(wall.segment); });
    if (walls.empty() && !terrain_.solid_at(frame.origin)) return open_clearances_;

    const std::vector<float> metres = measure_clearance(frame, walls, Fields::clearance_cap_m);
    auto rooms = std::make_shared<Clearances>();
    bool solid = false;
    for (int at = 0; at < cells_per_sector; ++at) {
      const Cell cell{at % sector_cells, at / sector_cells};
      const bool may_have_crossed_a_wall = cell.x == 0 || metres[at - 1] + metres[at] < 1.01;
      if (may_have_crossed_a_wall) solid = terrain_.solid_at(frame.centre_of(cell));
      (*rooms)[at] = solid ? 0 : static_cast<Room>(metres[at] / room_unit_m);
    }
    return rooms;
  });
}

Room Sectors::room_at(Vec2 point) const {
  const SectorId sector = sector_at(point);
  return (*clearances(sector))[sector_frame.index(sector.frame().cell_at(point))];
}

std::shared_ptr<const Regions> Sectors::regions(SectorId sector, Room room) const {
  return regions_.get({sector, room}, [&] {
    const auto rooms = clearances(sector);
    if (std::ranges::min(*rooms) >= room) return open_regions_;
    return std::make_shared<const Regions>(label_regions(*rooms, room));
  });
}

std::optional<RegionId> Sectors::region_at(Vec2 point, Room room) const {
  const SectorId sector = sector_at(point);
  const int label = regions(sector, room)->label(sector.frame().cell_at(point));
  if (label == 0) return std::nullopt;
  return RegionId{sector, label};
}

std::vector<Vec2> Sectors::points_of(RegionId region, Room room) const {
  const auto parts = regions(region.sector, room);
  const Frame frame = region.sector.frame();
  std::vector<Vec2> points;
  for (int at = 0; at < cells_per_sector; ++at) {
    if (parts->labels[at] != region.label) continue;
    points.push_back(frame.centre_of({at % sector_cells, at / sector_cells}));
  }
  return points;
}

std::shared_ptr<const Flow> Sectors::flood(SectorId middle, std::span<const Vec2> sources,
                                           Room room) const {
  constexpr int across = 2 * flow_reach + 1;
  const SectorId corner = middle.beside({-flow_reach, -flow_reach});
  const Frame frame{corner.frame().origin, 1, across * sector_cells, across * sector_cells};
  std::vector<std::uint8_t> blocked(frame.cells());
  for (int i = 0; i < across * across; ++i) {
    const Cell step{i % across, i / across};
    const auto rooms = clearances(corner.beside(step));
    for (int row = 0; row < sector_cells; ++row) {
      const Cell first{step.x * sector_cells, step.y * sector_cells + row};
      std::ranges::transform(std::span(*rooms).subspan(row * sector_cells, sector_cells),
                             &blocked[frame.index(first)], [room](Room at) { return at < room; });
    }
  }
  std::vector<Cell> cells(sources.size());
  std::ranges::transform(sources, cells.begin(), [&](Vec2 point) { return frame.cell_at(point); });
  return std::make_shared<const Flow>(
      Flow{frame, FlowField(Grid(frame.columns, frame.rows, blocked), cells)});
}

std::shared_ptr<const Flow> Sectors::flow_to(Vec2 point, Room room) const {
  const Vec2 centre = snapped(point);
  return point_flows_.get({centre.x, centre.y, room},
                          [&] { return flood(sector_at(centre), {&centre, 1}, room); });
}

std::shared_ptr<const Flow> Sectors::flow_to(RegionId region, Room room) const {
  return region_flows_.get({region, room},
                           [&] { return flood(region.sector, points_of(region, room), room); });
}

std::shared_ptr<const Chain> Sectors::chain(RegionId from, std::optional<RegionId> to, Vec2 goal,
                                            Room room, int budget) const {
  return chains_.get({from, to ? to->label : 0, goal.x, goal.y, room, budget}, [&] {
    return std::make_shared<const Chain>(search_regions(*this, from, to, goal, room, budget));
  });
}

void Sectors::clear() const {
  clearances_.clear();
  regions_.clear();
  point_flows_.clear();
  region_flows_.clear();
  chains_.clear();
}

}  // namespace wreckon::nav::sectors
