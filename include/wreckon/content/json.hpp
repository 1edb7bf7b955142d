#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wreckon::content {

/// A JSON value that remembers which line it came from. Objects keep their order.
struct Json {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  bool asked_for = false;  ///< a JsonField has looked this member up
  bool opened = false;     ///< a JsonField has looked into this object
  int line = 0;
  double number = 0;  ///< 0 or 1 for a boolean
  std::string text;   ///< a string, or the digits of an integer that a double would round
  std::string key;    ///< within an object
  std::vector<Json> children;

  static Json of_boolean(bool value, int line = 0);
  static Json of_number(double value, int line = 0);
  static Json of_string(std::string value, int line = 0);
  static Json array(int line = 0);
  static Json object(int line = 0);

  /// Both return the child, which the next addition may move.
  Json& add(Json item);
  Json& add(std::string name, Json member);

  const Json* find(std::string_view name) const;
  Json* find(std::string_view name);
};

struct JsonLimits {
  std::size_t depth = 64;
  std::size_t values = 1'000'000;
  bool comments = true;
};

/// Throws BadContent, naming `file`, for bad syntax or a passed limit. Duplicate keys are kept.
Json parse_json(std::string_view text, const std::string& file, const JsonLimits& limits = {});

/// On one line. Numbers read back exactly.
std::string compact_json(const Json& value);
/// Indented, with each point or other small value on one line.
std::string readable_json(const Json& value);

/// Users' text for a message: in quotes, escaped, valid UTF-8, and cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace wreckon::content
