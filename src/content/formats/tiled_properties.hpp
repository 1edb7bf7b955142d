#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/json_reader.hpp"

namespace wreckon::content {

/// The custom properties of a Tiled map or object. Names match in any letter case.
class TiledProperties {
 public:
  explicit TiledProperties(const Field& owner);

  /// Removes the property and gives its value. Tiled's default type is text, so text that spells a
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
    Field value;
  };

  std::optional<Field> remove(std::string_view name);
  static Json typed(const Field& value);

  std::vector<Property> left_;
  std::vector<std::string> missed_;
};

}  // namespace wreckon::content
