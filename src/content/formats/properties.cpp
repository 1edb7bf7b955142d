#include "formats/properties.hpp"

#include <fmt/format.h>

#include "formats/text.hpp"

namespace wreckon::content {
namespace {

constexpr std::size_t most_properties = 1000;

std::string plain_name(std::string_view name) { return lower_case(trimmed(name)); }

/// Tiled wraps each item of a list in an object with its `type` and `value`.
void unwrap_items(Json& value) {
  for (Json& child : value.children) {
    if (value.kind == Json::Kind::array && child.find("type") != nullptr &&
        child.find("value") != nullptr) {
      child = Json(std::move(*child.find("value")));
      child.key.clear();
    }
    unwrap_items(child);
  }
}

}  // namespace

Json fresh_copy(const Json& value, int line) {
  Json copy{.kind = value.kind,
            .line = line,
            .number = value.number,
            .text = value.text,
            .key = value.key};
  for (const Json& child : value.children) copy.add(fresh_copy(child, line));
  return copy;
}

std::vector<Properties::Property> Properties::read(const JsonField& values) {
  std::vector<Property> found;
  if (values.is(Json::Kind::object)) {
    for (const JsonField& member : values.members(most_properties)) {
      if (member.is(Json::Kind::null)) continue;
      found.push_back({member.key(), fresh_copy(member.value(), member.line()), member});
    }
  } else if (!values.is(Json::Kind::null)) {
    for (const JsonField& item : values.items(most_properties)) {
      const JsonField value = item["value"];
      if (!value) continue;
      found.push_back({item["name"].text(), fresh_copy(value.value(), value.line()), value});
      unwrap_items(found.back().value);
    }
  }
  return found;
}

void Properties::add(const JsonField& values) {
  std::ranges::move(read(values), std::back_inserter(left_));
}

void Properties::inherit(const JsonField& values) {
  for (Property& property : read(values))
    assume(std::move(property.name), property.value, property.origin);
}

void Properties::assume(std::string name, const Json& value, const JsonField& origin) {
  const auto same = [key = plain_name(name)](const Property& p) {
    return plain_name(p.name) == key;
  };
  if (std::ranges::any_of(left_, same)) return;
  left_.push_back({std::move(name), fresh_copy(value, line_), origin});
}

std::optional<Properties::Property> Properties::remove(std::string_view name) {
  std::optional<Property> found;
  std::erase_if(left_, [&](const Property& property) {
    if (plain_name(property.name) != name) return false;
    if (found) property.origin.complain("duplicate property " + in_quotes(property.name));
    found = property;
    return true;
  });
  if (!found) missed_.emplace_back(name);
  return found;
}

Json Properties::typed(Property property) {
  const int line = property.value.line;
  if (property.value.kind != Json::Kind::string) return std::move(property.value);
  const std::string_view text = trimmed(property.value.text, " \t\r\n");
  if (const auto number = parse_number(text)) return Json::of_number(*number, line);
  if (const std::string word = lower_case(text); word == "true" || word == "false") {
    return Json::of_boolean(word == "true", line);
  }
  if (text.starts_with('[') || text.starts_with('{')) {
    try {
      return fresh_copy(parse_json(text, "", {.depth = 16}), line);
    } catch (const BadContent& error) {
      property.origin.complain(error.what());
    }
  }
  return Json::of_string(std::string(text), line);
}

std::optional<Json> Properties::take(std::string_view name) {
  std::optional<Property> property = remove(name);
  return property ? std::optional(typed(std::move(*property))) : std::nullopt;
}

std::optional<double> Properties::take_number(std::string_view name, double low, double high) {
  const std::optional<Property> property = remove(name);
  if (!property) return std::nullopt;
  const Json value = typed(*property);
  if (value.kind == Json::Kind::number && value.number >= low && value.number <= high)
    return value.number;
  property->origin.complain(fmt::format("{} must be a number from {} to {}", name, low, high));
  return std::nullopt;
}

void Properties::move_values(std::initializer_list<std::string_view> names, Json& native) {
  for (const std::string_view name : names) {
    if (auto value = take(name)) native.add(std::string(name), std::move(*value));
  }
}

void Properties::move_texts(std::initializer_list<std::string_view> names, Json& native) {
  for (const std::string_view name : names) {
    if (auto property = remove(name)) native.add(std::string(name), std::move(property->value));
  }
}

void Properties::move_rest_to_meta(Json& native) {
  if (left_.empty()) return;
  Json& meta = native.add("meta", Json::object(native.line));
  for (auto& [name, value, origin] : left_) {
    if (const std::string hint = suggestion(name, missed_); !hint.empty()) {
      origin.complain("unknown property " + in_quotes(name) + hint);
    }
    meta.add(name, std::move(value));
  }
}

}  // namespace wreckon::content
