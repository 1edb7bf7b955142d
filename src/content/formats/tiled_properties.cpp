#include "formats/tiled_properties.hpp"

#include <fmt/format.h>

#include "formats/text.hpp"

namespace wreckon::content {
namespace {

/// A copy that no reader has looked at, all on one line.
Json fresh_copy(const Json& value, int line) {
  Json copy{.kind = value.kind,
            .line = line,
            .number = value.number,
            .text = value.text,
            .key = value.key};
  for (const Json& child : value.children) copy.add(fresh_copy(child, line));
  return copy;
}

}  // namespace

TiledProperties::TiledProperties(const Field& owner) {
  const Field properties = owner["properties"];
  // Before version 1.2 they were an object.
  if (properties.is(Json::Kind::object)) {
    for (const Field& member : properties.members()) left_.push_back({member.key(), member});
    return;
  }
  for (const Field& item : properties.items()) {
    if (const Field value = item["value"]) left_.push_back({item["name"].text(), value});
  }
}

std::optional<Field> TiledProperties::remove(std::string_view name) {
  std::optional<Field> value;
  std::erase_if(left_, [&](const Property& property) {
    if (lower_case(trimmed(property.name)) != name) return false;
    if (value) property.value.complain("duplicate property " + in_quotes(property.name));
    value = property.value;
    return true;
  });
  if (!value) missed_.emplace_back(name);
  return value;
}

Json TiledProperties::typed(const Field& value) {
  const int line = value.line();
  if (!value.is(Json::Kind::string)) return fresh_copy(value.value(), line);
  const std::string_view text = trimmed(value.value().text, " \t\r\n");
  if (const auto number = parse_number(text)) return Json::of_number(*number, line);
  if (const std::string word = lower_case(text); word == "true" || word == "false") {
    return Json::of_boolean(word == "true", line);
  }
  if (text.starts_with('[') || text.starts_with('{')) {
    try {
      return fresh_copy(parse_json(text, "", {.depth = 16}), line);
    } catch (const BadContent& error) {
      value.complain(error.what());
    }
  }
  return Json::of_string(std::string(text), line);
}

std::optional<Json> TiledProperties::take(std::string_view name) {
  const std::optional<Field> value = remove(name);
  return value ? std::optional(typed(*value)) : std::nullopt;
}

std::optional<double> TiledProperties::take_number(std::string_view name, double low, double high) {
  const std::optional<Field> field = remove(name);
  if (!field) return std::nullopt;
  const Json value = typed(*field);
  if (value.kind == Json::Kind::number && value.number >= low && value.number <= high)
    return value.number;
  field->complain(fmt::format("{} must be a number from {} to {}", name, low, high));
  return std::nullopt;
}

void TiledProperties::move_values(std::initializer_list<std::string_view> names, Json& native) {
  for (const std::string_view name : names) {
    if (auto value = take(name)) native.add(std::string(name), std::move(*value));
  }
}

void TiledProperties::move_texts(std::initializer_list<std::string_view> names, Json& native) {
  for (const std::string_view name : names) {
    if (const auto value = remove(name)) {
      native.add(std::string(name), fresh_copy(value->value(), value->line()));
    }
  }
}

void TiledProperties::move_rest_to_meta(Json& native) {
  if (left_.empty()) return;
  Json& meta = native.add("meta", Json::object(native.line));
  for (const auto& [name, value] : left_) {
    if (const std::string hint = suggestion(name, missed_); !hint.empty()) {
      value.complain("unknown property " + in_quotes(name) + hint);
    }
    meta.add(name, fresh_copy(value.value(), value.line()));
  }
}

}  // namespace wreckon::content
