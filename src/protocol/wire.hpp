#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wreckon/core/by_id.hpp"
#include "wreckon/core/geometry.hpp"

// The values that messages are made of. They are rounded once, to integers, so that two are equal
// exactly when their JSON is.
namespace wreckon::protocol::wire {

/// A number with a fixed count of decimal places.
template <std::int64_t Scale>
struct Fixed {
  std::int64_t units = 0;

  Fixed() = default;
  Fixed(double value) : units(std::llrint(value * Scale)) {}
  bool operator==(const Fixed&) const = default;
};

using Tenths = Fixed<10>;
using Hundredths = Fixed<100>;
using Thousandths = Fixed<1000>;

/// `[x, y]`
using Point = std::array<Hundredths, 2>;
inline Point point(Vec2 position) { return {position.x, position.y}; }

/// `[x, y, heading]`
struct Placing {
  Hundredths x;
  Hundredths y;
  Thousandths heading;

  bool operator==(const Placing&) const = default;
};
inline Placing placing(const Pose& pose) {
  return {pose.position.x, pose.position.y, pose.heading};
}

/// A number that clients see as a string.
struct Id {
  std::uint32_t number = 0;

  Id() = default;
  Id(std::uint32_t id) : number(id) {}
  auto operator<=>(const Id&) const = default;
};

/// A key that users chose, which may need escapes.
struct Name {
  std::string text;
  auto operator<=>(const Name&) const = default;
};

/// An object whose keys are ids or users' names, in rising order.
template <class T, class Key = Id>
struct Keyed {
  std::vector<std::pair<Key, T>> items;

  void add(Key key, T item) { items.emplace_back(std::move(key), std::move(item)); }
  /// Null if there is none.
  const T* find(Id id) const {
    const auto* item = find_by_id(items, id, &std::pair<Id, T>::first);
    return item != nullptr ? &item->second : nullptr;
  }
  bool operator==(const Keyed&) const = default;
};

/// An optional member that is large and mostly absent, and so is kept apart.
template <class T>
class Boxed {
 public:
  Boxed() = default;
  Boxed(T value) : held_(std::make_shared<const T>(std::move(value))) {}

  explicit operator bool() const { return held_ != nullptr; }
  const T& operator*() const { return *held_; }
  bool operator==(const Boxed& other) const {
    return held_ && other.held_ ? *held_ == *other.held_ : held_ == other.held_;
  }

 private:
  std::shared_ptr<const T> held_;
};

/// For a member that is there only when it is true.
inline std::optional<bool> if_true(bool flag) { return flag ? std::optional(true) : std::nullopt; }

/// Text that is JSON already.
struct Verbatim {
  std::string_view json;
};

/// Collects `make(item)` for each item.
template <class Range, class Make>
auto each(const Range& items, Make make) {
  std::vector<decltype(make(*std::begin(items)))> made;
  made.reserve(std::size(items));
  for (const auto& item : items) made.push_back(make(item));
  return made;
}

using Points = std::vector<Point>;
inline Points points(std::span<const Vec2> positions) { return each(positions, point); }

}  // namespace wreckon::protocol::wire
