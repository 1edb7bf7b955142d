#pragma once

#include <compare>
#include <optional>
#include <tuple>

#include "fields/shared_cache.hpp"
#include "wreckon/content/terrain.hpp"
#include "wreckon/nav/flow_field.hpp"
#include "wreckon/nav/verdict.hpp"

// The ground as square sectors of one-metre cells, each surveyed when it is first needed.
namespace wreckon::nav::sectors {

inline constexpr int sector_cells = 32;
inline constexpr int cells_per_sector = sector_cells * sector_cells;
/// A flow field covers this many sectors on each side of the one that it leads to.
inline constexpr int flow_reach = 2;

/// A clearance, in whole units of `room_unit_m`.
using Room = std::uint8_t;
inline constexpr double room_unit_m = 0.125;

struct SectorId {
  std::int64_t x = 0;
  std::int64_t y = 0;
  auto operator<=>(const SectorId&) const = default;

  SectorId beside(Cell step) const { return {x + step.x, y + step.y}; }
  Frame frame() const;
  bool within_flow_of(SectorId other) const;
};

SectorId sector_at(Vec2 point);
/// The centre of the cell that holds `point`.
Vec2 snapped(Vec2 point);

/// A connected part of one sector.
struct RegionId {
  SectorId sector;
  int label = 0;  ///< from 1
  auto operator<=>(const RegionId&) const = default;
};

/// How a sector falls apart for something that needs a certain room.
struct Regions {
  std::array<std::uint16_t, cells_per_sector> labels{};  ///< 0 where there is too little room
  std::vector<Aabb> bounds;  ///< of cell centres within the sector, by label less 1

  int label(Cell cell) const { return labels[cell.y * sector_cells + cell.x]; }
};

/// Regions, each next to the one before.
struct Chain {
  Verdict verdict = Verdict::found;
  std::vector<RegionId> regions;
};

class Sectors {
 public:
  explicit Sectors(const content::Terrain& terrain);

  /// Holds every wall. It is endless on a repeating map.
  const Aabb& extent() const { return extent_; }

  /// Of the cell that holds `point`.
  Room room_at(Vec2 point) const;
  std::shared_ptr<const Regions> regions(SectorId sector, Room room) const;
  std::optional<RegionId> region_at(Vec2 point, Room room) const;
  /// The centres of a region's cells.
  std::vector<Vec2> points_of(RegionId region, Room room) const;

  std::shared_ptr<const Flow> flow_to(Vec2 point, Room room) const;
  std::shared_ptr<const Flow> flow_to(RegionId region, Room room) const;
  /// `search_regions`, remembered. `to` is absent for a goal that lies in no region.
  std::shared_ptr<const Chain> chain(RegionId from, std::optional<RegionId> to, Vec2 goal,
                                     Room room, int budget) const;

  std::size_t size() const { return clearances_.size(); }
  void clear() const;

 private:
  using Clearances = std::array<Room, cells_per_sector>;

  std::shared_ptr<const Clearances> clearances(SectorId sector) const;
  std::shared_ptr<const Flow> flood(SectorId middle, std::span<const Vec2> sources,
                                    Room room) const;

  const content::Terrain& terrain_;
  Aabb extent_;
  // Most of a large map is open ground, whose sectors are all alike.
  std::shared_ptr<const Clearances> open_clearances_;
  std::shared_ptr<const Regions> open_regions_;

  SharedCache<SectorId, Clearances> clearances_{8192};
  SharedCache<std::tuple<SectorId, Room>, Regions> regions_{4096};
  SharedCache<std::tuple<double, double, Room>, Flow> point_flows_{32};
  SharedCache<std::tuple<RegionId, Room>, Flow> region_flows_{64};
  SharedCache<std::tuple<RegionId, int, double, double, Room, int>, Chain> chains_{256};
};

/// A* from region to region, toward `goal`. `searched`, if given, gets those that it expands.
Chain search_regions(const Sectors& sectors, RegionId from, std::optional<RegionId> to, Vec2 goal,
                     Room room, int budget, std::vector<Aabb>* searched = nullptr);

}  // namespace wreckon::nav::sectors
