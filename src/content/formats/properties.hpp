#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/json_reader.hpp"

namespace wreckon::content {

/// A copy that no reader has looked at, all on one line.
Json fresh_copy(const Json& value, int line);

/// The named values that an editor keeps for a map or an object. Names match in any letter case.
class Properties {
 public:
  /// `line` is the owner's, in the map's own file.
  explicit Properties(int line) : line_(line) {}

  /// Adds an object of values by name, or Tiled's list of them.
  void add(const JsonField& values);
  /// Adds those that are not there yet, from a template or a tile, which may be in another file.
  void inherit(const JsonField& values);
  /// Adds one that is not there yet.
  void assume(std::string name, const Json& value, const JsonField& origin);

  /// Removes the property and gives its value. Editors' default type is text, so text that spells a
  /// number, a boolean, an array or an object is taken as that.
  std::optional<Json> take(std::string_view name);
  /// Takes a property that must be a number in this range.
  std::optional<double> take_number(std::string_view name, double low, double high);
  /// Moves those that are present into `native`, as `take` gives them or else as they are.
  void move_values(std::initializer_list<std::string_view> names, Json& native);
  void move_texts(std::initializer_list<std::string_view> names, Json& native);
  /// Moves what is left into `native`'s `meta`, but complains of a near miss of a name asked for.
  void move_rest_to_meta(Json& native);

 private:
  struct Property {
    std::string name;
    Json value;
    JsonField origin;
  };

  static std::vector<Property> read(const JsonField& values);
  std::optional<Property> remove(std::string_view name);
  static Json typed(Property property);

  int line_;
  std::vector<Property> left_;
  std::vector<std::string> missed_;
};

}  // namespace wreckon::content
