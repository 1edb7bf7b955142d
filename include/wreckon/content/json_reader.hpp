#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wreckon/content/json.hpp"
#include "wreckon/content/loadout.hpp"
#include "wreckon/content/mode.hpp"
#include "wreckon/content/problem.hpp"
#include "wreckon/core/geometry.hpp"

// Strict reading of JSON that people wrote. Reading never throws: a value that is missing or wrong
// is noted as a problem and stands in as something harmless, so one pass finds every mistake.
namespace wreckon::content {

class JsonReader;

/// One place in a document, which may hold nothing. It is valid while its reader is.
class JsonField {
 public:
  explicit operator bool() const { return value_ != nullptr; }
  bool is(Json::Kind kind) const { return value_ != nullptr && value_->kind == kind; }
  /// The value, which must be present.
  const Json& value() const { return *value_; }
  const std::string& key() const { return value_->key; }
  int line() const { return (value_ != nullptr ? value_ : parent_)->line; }

  /// A member of this object. `name` must outlive the reader, as a literal does. Members that
  /// nobody asks for are unknown keys.
  JsonField operator[](std::string_view name) const;
  /// The elements of an array; none if it is absent.
  std::vector<JsonField> items(std::size_t most = SIZE_MAX) const;
  /// The members of an object whose keys are the user's own names; none if it is absent.
  std::vector<JsonField> members(std::size_t most = SIZE_MAX) const;

  // These need the value to be present. Ranges include both ends.
  bool boolean() const;
  double number(double low, double high) const;
  int integer(int low, int high) const;
  std::uint64_t unsigned64() const;
  std::string text(std::size_t most_characters = 256) const;
  /// The position of this string among `names`.
  std::size_t one_of(std::span<const std::string> names) const;
  template <class Enum>
  Enum choice() const {
    return static_cast<Enum>(one_of(names_of<Enum>()));
  }
  double coordinate() const;
  /// `[x, y]`, or an object with `x` and `y`.
  Vec2 point() const;

  // These give `fallback` if it is absent. It also stands in for a bad number, so that one slip
  // does not set off complaints about others.
  bool boolean_or(bool fallback) const { return *this ? boolean() : fallback; }
  double number_or(double fallback, double low, double high) const;
  int integer_or(int fallback, int low, int high) const {
    return *this ? integer(low, high) : fallback;
  }
  template <class Enum>
  Enum choice_or(Enum fallback) const {
    return *this ? choice<Enum>() : fallback;
  }
  std::optional<std::string> optional_text() const;
  /// A free-form object as compact JSON, or empty if it is absent.
  std::string meta() const;

  /// Whether it is present and of this kind; complains if not. `wanted` is such as "a number".
  bool expect(Json::Kind kind, std::string_view wanted) const;
  /// A problem at this place, which the reader is not told of.
  Problem problem(std::string message) const;
  /// Notes a problem here.
  void complain(std::string message) const;

 private:
  friend class JsonReader;
  JsonField(JsonReader* reader, Json* value, Json* parent, std::string_view name = {})
      : reader_(reader), value_(value), parent_(parent), name_(name) {}

  std::vector<JsonField> children(std::size_t most) const;

  JsonReader* reader_;
  Json* value_;
  Json* parent_;           ///< the nearest value that is present
  std::string_view name_;  ///< of an absent member; empty if its absence is no news
};

class JsonReader {
 public:
  static constexpr std::size_t most_problems = 200;

  /// Throws BadContent if `text` is not JSON. `file` is for messages, and may be empty.
  JsonReader(std::string_view text, const std::string& file, const JsonLimits& limits = {});
  JsonReader(Json document, std::string file);
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;

  JsonField root() { return {this, &document_, &document_}; }

  /// Those noted so far. Unknown and duplicate keys are not among them until `check_keys`.
  const std::vector<Problem>& problems() const { return problems_; }
  /// Notes duplicate keys, and the keys that nobody asked for. Call it once, after reading.
  void check_keys();
  /// Throws BadContent, in order of line, if there is any problem.
  void throw_problems();
  /// Both of those.
  void finish();

 private:
  friend class JsonField;
  struct Miss {
    const Json* object;
    std::string_view name;
  };

  bool full() const { return problems_.size() > most_problems; }
  std::string path_to(const Json& place) const;
  Problem problem_at(const Json& place, int line, std::string message) const;
  void note(const Json& place, int line, std::string message);
  void check_keys_of(const Json& value);

  Json document_;
  std::string file_;
  std::vector<Problem> problems_;
  std::vector<Miss> misses_;  ///< what was asked for and absent, to suggest for unknown keys
  /// Arrays and objects, by the address of their children. Only a file with a problem needs them.
  mutable std::vector<const Json*> parents_;
};

/// ` (did you mean "width"?)` if one of `names` is close to `name`, and otherwise empty.
std::string suggestion(std::string_view name, std::span<const std::string> names);
/// Such as `unknown driver "acee" (did you mean "ace"?); choose from rookie, ace`.
std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string> names);

/// Reads a file's `format`, which must be 1. Throws BadContent at once if it is a later one.
void read_format(JsonReader& reader);

Mode read_mode(const JsonField& field);
/// `[{"weapon": "rocket", "mount": "front"}]`
std::vector<Mounting> read_mountings(const JsonField& list);
/// The keys `chassis`, `tyres` and `weapons` of `object`, which may have others or be absent.
Loadout read_loadout(const JsonField& object);
/// Those, with `driver` and `team`. A team is a name or a whole number.
Entry read_entry(const JsonField& object);

}  // namespace wreckon::content
