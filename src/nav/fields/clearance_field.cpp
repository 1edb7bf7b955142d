#include "fields/clearance_field.hpp"

namespace wreckon::nav {
namespace {

/// Quarters the frame again and again, keeping for each block only the walls that can be nearest to
/// some cell in it.
class ClearanceSurvey {
 public:
  ClearanceSurvey(const Frame& frame, std::span<const Segment> walls, double cap_m)
      : frame_(frame), cap_m_(cap_m), field_(frame.cells(), static_cast<float>(cap_m)) {
    for (const Segment& wall : walls) {
      const Vec2 along = wall.b - wall.a;
      walls_.push_back({wall.a, along, along / std::max(length_squared(along), 1e-12)});
    }
  }

  std::vector<float> finish() && {
    survey({0, 0}, {frame_.columns, frame_.rows}, 0);
    return std::move(field_);
  }

 private:
  static constexpr int smallest_block = 4;

  struct Wall {
    Vec2 start;
    Vec2 along;
    Vec2 per_length;  ///< `along` over its length squared

    double distance_squared(Vec2 point) const {
      const double share = std::max(0.0, std::min(1.0, dot(point - start, per_length)));
      return length_squared(point - start - along * share);
    }
  };

  /// The walls from `first` on are those that the enclosing block kept.
  void survey(Cell low, Cell high, std::size_t first) {
    if (low.x == high.x || low.y == high.y) return;
    const std::size_t kept = walls_.size();
    const Aabb block{frame_.centre_of(low), frame_.centre_of(high - Cell{1, 1})};
    const double radius_m = length(block.size()) / 2;
    const double nearest_m = std::sqrt(nearest_squared(block.centre(), first));
    const double reach_squared = square(std::min(nearest_m + radius_m, cap_m_) + radius_m + 1e-6);
    for (std::size_t i = first; i < kept; ++i) {
      if (walls_[i].distance_squared(block.centre()) <= reach_squared) walls_.push_back(walls_[i]);
    }
    if (walls_.size() == kept) return;

    if (high.x - low.x <= smallest_block && high.y - low.y <= smallest_block) {
      fill(low, high, kept);
    } else {
      const Cell middle{(low.x + high.x) / 2, (low.y + high.y) / 2};
      survey(low, middle, kept);
      survey({middle.x, low.y}, {high.x, middle.y}, kept);
      survey({low.x, middle.y}, {middle.x, high.y}, kept);
      survey(middle, high, kept);
    }
    walls_.resize(kept);
  }

  void fill(Cell low, Cell high, std::size_t first) {
    for (Cell cell = low; cell.y < high.y; ++cell.y) {
      for (cell.x = low.x; cell.x < high.x; ++cell.x) {
        const double nearest_m = std::sqrt(nearest_squared(frame_.centre_of(cell), first));
        field_[frame_.index(cell)] = static_cast<float>(std::min(nearest_m, cap_m_));
      }
    }
  }

  double nearest_squared(Vec2 point, std::size_t first) const {
    double nearest = infinity;
    for (const Wall& wall : std::span(walls_).subspan(first)) {
      nearest = std::min(nearest, wall.distance_squared(point));
    }
    return nearest;
  }

  Frame frame_;
  double cap_m_;
  std::vector<float> field_;
  std::vector<Wall> walls_;  ///< a stack, with a list for each enclosing block
};

}  // namespace

std::vector<float> measure_clearance(const Frame& frame, std::span<const Segment> walls,
                                     double cap_m) {
  return ClearanceSurvey(frame, walls, cap_m).finish();
}

}  // namespace wreckon::nav
