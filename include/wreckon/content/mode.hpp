#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wreckon::content {

// In one match.
inline constexpr int most_cars = 4000;
inline constexpr int most_turns = 1'000'000;

/// What code outside a mode may ask about it.
struct ModeTraits {
  std::string_view objective;     ///< a line for players; a script gives its own
  bool races = false;             ///< cars follow the map's course
  bool reads_wilderness = false;  ///< the map's gangs, waves and trade
  bool has_damage = true;         ///< and so weapons and repairs
  bool open_ground = false;       ///< cars leave the paths at will
  bool cars_come_and_go = false;
  bool is_scripted = false;
};

/// Which rules a match follows: a built-in set, or the script `NAME.lua`.
class Mode {
 public:
  /// These are stored by position.
  enum BuiltIn : unsigned char { race, arena, wilderness, trails };
  static constexpr std::size_t built_in_count = 4;
  /// Completes "a mode's name is".
  static constexpr std::string_view naming_rule = R"(1 to 64 letters, digits, "_" and "-")";

  Mode(BuiltIn built_in = arena) : index_(built_in) {}
  /// Absent if `name` breaks the rule. Whether there is such a script is not known here.
  static std::optional<Mode> named(std::string_view name);
  static std::vector<std::string> built_in_names();

  /// Its position among the built-in modes. Every script comes next.
  std::size_t index() const { return index_; }
  const ModeTraits& traits() const;
  std::string_view name() const;

  bool operator==(const Mode&) const = default;

  /// For core/codec.hpp.
  template <class Self, class Visit>
  static void visit_stored(Self& self, Visit visit) {
    visit(self.index_);
    if (self.index_ >= built_in_count) visit(self.script_);
  }

 private:
  std::size_t index_;
  std::string script_;
};

}  // namespace wreckon::content

namespace wreckon {

inline std::string_view name_of(const content::Mode& mode) { return mode.name(); }

}  // namespace wreckon
