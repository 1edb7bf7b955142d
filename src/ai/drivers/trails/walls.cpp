#include "walls.hpp"

#include <bit>
#include <numeric>

namespace wreckon::ai::trails {

Walls::Walls(std::vector<Segment> fixed, const Aabb& area)
    : origin_(area.low),
      strips_a_metre_(strips / std::max({1.0, area.size().x, area.size().y})),
      fixed_(std::move(fixed)),
      groups_((fixed_.size() + group_size - 1) / group_size) {
  for (std::size_t i = 0; i < fixed_.size(); ++i) {
    const Aabb bounds = bounds_of(fixed_[i]);
    const Strips first = strips_of(bounds.low);
    const Strips last = strips_of(bounds.high);
    const std::uint64_t bit = std::uint64_t{1} << i % group_size;
    auto& [x, y] = groups_[i / group_size];
    x.begun[first.x] |= bit;
    y.begun[first.y] |= bit;
    x.not_ended[last.x] |= bit;
    y.not_ended[last.y] |= bit;
  }
  for (Group& group : groups_) {
    for (Spans* spans : {&group.x, &group.y}) {
      auto& [begun, not_ended] = *spans;
      std::partial_sum(begun.begin(), begun.end(), begun.begin(), std::bit_or{});
      std::partial_sum(not_ended.rbegin(), not_ended.rend(), not_ended.rbegin(), std::bit_or{});
    }
  }
}

void Walls::lay(std::span<const Segment> pieces) {
  for (const Segment& piece : pieces) laid_.emplace_back(bounds_of(piece), piece);
}

Walls::Strips Walls::strips_of(Vec2 point) const {
  const auto strip = [&](double metres) {
    return static_cast<unsigned>(std::clamp(metres * strips_a_metre_, 0.0, strips - 1.0));
  };
  return {strip(point.x - origin_.x), strip(point.y - origin_.y)};
}

template <class Test>
bool Walls::any_in(const Aabb& area, const Test& test) const {
  const Strips first = strips_of(area.low);
  const Strips last = strips_of(area.high);
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const auto& [x, y] = groups_[group];
    std::uint64_t near =
        x.begun[last.x] & x.not_ended[first.x] & y.begun[last.y] & y.not_ended[first.y];
    for (; near != 0; near &= near - 1) {
      const Segment& wall = fixed_[group * group_size + std::countr_zero(near)];
      if (overlaps(area, bounds_of(wall)) && test(wall)) return true;
    }
  }
  return std::ranges::any_of(
      laid_, [&](const auto& piece) { return overlaps(area, piece.first) && test(piece.second); });
}

double Walls::room_along(const Segment& ray) const {
  double room = 1;
  any_in(bounds_of(ray), [&](const Segment& wall) {
    room = std::min(room, intersect(ray, wall).value_or(1));
    return false;
  });
  return room;
}

bool Walls::are_touched_by(const Sweep& sweep, Gap gap) const {
  for (std::size_t from = 0; from + 1 < sweep.path.size(); from += SweptSteps::most) {
    SweptSteps steps(sweep, from, gap);
    if (any_in(steps.bounds(), [&](const Segment& wall) { return steps.test(wall); })) return true;
  }
  return false;
}

}  // namespace wreckon::ai::trails
