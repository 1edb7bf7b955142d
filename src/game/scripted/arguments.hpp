#pragma once

#include "session.hpp"

// Strict reading of what a script passes. A mistake fails with the argument's name.
namespace wreckon::game::scripted {

/// How far beyond the map's extent a script may name a place.
inline constexpr double farthest_m = 100'000;

struct Place {
  Vec2 position;
  double radius_m = 0;  ///< of a zone or an object
  std::optional<CarId> car;
  const content::Zone* zone = nullptr;
};

/// A value on the Lua stack.
class Argument {
 public:
  /// `name` is for messages, and must outlive it.
  Argument(lua_State* lua, int index, std::string_view name)
      : lua_(lua), index_(index), name_(name) {}

  explicit operator bool() const { return !lua_isnoneornil(lua_, index_); }
  int index() const { return index_; }

  // These need the value to be present.
  bool boolean() const;
  double number(double low, double high) const;
  int integer(int low, int high) const;
  std::string text(std::size_t most_bytes) const;
  /// A short name for clients to switch on.
  std::string word() const;
  /// A handle, or its id.
  sim::Car& car() const;
  /// The same. Null if it has gone.
  sim::Object* object() const;
  /// A name, or a car of that team.
  TeamId team() const;
  /// A name, or an entry of `match.zones`.
  const content::Zone& zone() const;
  /// A car, an object, a zone or a point. On a repeating map, a zone is the one nearest to `near`.
  Place place(std::optional<Vec2> near = {}) const;

  double number_or(double fallback, double low, double high) const {
    return *this ? number(low, high) : fallback;
  }
  [[noreturn]] void refuse(std::string_view wanted) const;

 private:
  const content::Zone* zone_if_any() const;
  std::optional<Vec2> point_if_any() const;

  lua_State* lua_;
  int index_;
  std::string_view name_;
};

/// A table whose keys must be among `keys`.
class Fields {
 public:
  Fields(lua_State* lua, int index, std::string_view name, std::span<const std::string> keys);
  /// Pushes the value. `key` must outlive it.
  Argument operator[](const char* key) const;

 private:
  lua_State* lua_;
  int index_;
};

/// One that is in the match, or has gone in this turn. Null otherwise.
const sim::Object* known_object(const Session& session, ObjectId id);

}  // namespace wreckon::game::scripted
