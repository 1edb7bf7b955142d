#include "wreckon/content/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "limits.hpp"

namespace wreckon::content {
namespace {

void write_json_string(std::string& out, std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

void write_json_number(std::string& out, const Json& value) {
  if (!value.text.empty()) {
    out += value.text;
    return;
  }
  std::array<char, 32> digits{};
  const double size = std::abs(value.number);
  const bool plain = size == 0 || (size >= 1e-6 && size < exact_integers);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value.number, format).ptr);
}

/// Whether it has no more than `budget` values, which it uses up.
bool fits_a_line(const Json& value, int& budget) {
  budget -= 1 + static_cast<int>(value.text.size() / 8);
  return budget >= 0 && std::ranges::all_of(value.children, [&](const Json& child) {
           return fits_a_line(child, budget);
         });
}

/// `depth` is the indentation, or nothing for compact text.
void write_json(std::string& out, const Json& value, std::optional<std::size_t> depth) {
  using enum Json::Kind;
  if (value.kind == number) return write_json_number(out, value);
  if (value.kind == string) return write_json_string(out, value.text);
  if (value.kind == null || value.kind == boolean) {
    out += value.kind == null ? "null" : value.number != 0 ? "true" : "false";
    return;
  }
  int budget = 14;
  const bool broken = depth && (*depth == 0 || !fits_a_line(value, budget));
  out += value.kind == array ? '[' : '{';
  for (const Json& child : value.children) {
    if (&child != value.children.data()) out += depth && !broken ? ", " : ",";
    if (broken) out.append(1, '\n').append(2 * (*depth + 1), ' ');
    if (value.kind == object) {
      write_json_string(out, child.key);
      out += depth ? ": " : ":";
    }
    write_json(out, child, depth ? std::optional(*depth + 1) : std::nullopt);
  }
  if (broken) out.append(1, '\n').append(2 * *depth, ' ');
  out += value.kind == array ? ']' : '}';
}

}  // namespace

Json Json::of_boolean(bool value, int line) {
  return {.kind = Kind::boolean, .line = line, .number = value ? 1.0 : 0.0};
}

Json Json::of_number(double value, int line) {
  // "-0" would read back as 0, so there is only one zero.
  return {.kind = Kind::number, .line = line, .number = value == 0 ? 0 : value};
}

Json Json::of_string(std::string value, int line) {
  return {.kind = Kind::string, .line = line, .text = std::move(value)};
}

Json Json::array(int line) { return {.kind = Kind::array, .line = line}; }
Json Json::object(int line) { return {.kind = Kind::object, .line = line}; }

Json& Json::add(Json item) { return children.emplace_back(std::move(item)); }

Json& Json::add(std::string name, Json member) {
  member.key = std::move(name);
  return add(std::move(member));
}

const Json* Json::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Json::key);
  return kind == Kind::object && found != children.end() ? &*found : nullptr;
}

Json* Json::find(std::string_view name) {
  return const_cast<Json*>(std::as_const(*this).find(name));
}

std::string compact_json(const Json& value) {
  std::string text;
  write_json(text, value, std::nullopt);
  return text;
}

std::string readable_json(const Json& value) {
  std::string text;
  write_json(text, value, 0);
  text += '\n';
  return text;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string quoted;
  write_json_string(quoted, text.substr(0, longest));
  if (text.size() > longest) quoted.insert(quoted.size() - 1, "...");
  return quoted;
}

}  // namespace wreckon::content
