#include "wreckon/core/point_index.hpp"

#include <numeric>

namespace wreckon {
namespace {

constexpr double finest_cell_m = 4;
// Cells and their entries together.
constexpr std::size_t most_slots_per_item = 128;

}  // namespace

PointIndex::PointIndex(std::span<const Aabb> items) : cells_per_m_(1 / finest_cell_m) {
  if (items.empty()) return;
  for (const Aabb& item : items) bounds_ = merge(bounds_, item);
  const auto slots = [&] {
    std::size_t count = cells_under(bounds_);
    for (const Aabb& item : items) count += cells_under(item);
    return count;
  };
  while (slots() > most_slots_per_item * items.size()) cells_per_m_ /= 2;
  columns_ = column_of(bounds_.high) + 1;

  const auto for_each_cell = [&](const Aabb& item, auto visit) {
    for (std::size_t row = row_of(item.low); row <= row_of(item.high); ++row) {
      for (std::size_t column = column_of(item.low); column <= column_of(item.high); ++column) {
        visit(starts_[row * columns_ + column]);
      }
    }
  };
  // Count, sum to find where each run ends, then fill the runs backward to their starts.
  starts_.resize(cells_under(bounds_) + 1);
  for (const Aabb& item : items) for_each_cell(item, [](std::uint32_t& count) { ++count; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  items_.resize(starts_.back());
  for (auto item = static_cast<std::uint32_t>(items.size()); item-- > 0;) {
    for_each_cell(items[item], [&](std::uint32_t& end) { items_[--end] = item; });
  }
}

std::size_t PointIndex::cells_under(const Aabb& area) const {
  return (column_of(area.high) - column_of(area.low) + 1) *
         (row_of(area.high) - row_of(area.low) + 1);
}

}  // namespace wreckon
