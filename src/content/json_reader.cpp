#include "wreckon/content/json_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>
#include <functional>

#include "limits.hpp"

#include "wreckon/core/text.hpp"

namespace wreckon::content {
namespace {

std::string as_found(const Json& value) {
  if (value.kind == Json::Kind::array) return "an array";
  if (value.kind == Json::Kind::object) return "an object";
  return value.kind == Json::Kind::string ? in_quotes(value.text) : compact_json(value);
}

std::string as_path_step(const std::string& key) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  const bool bare =
      !key.empty() && key.size() <= most_name_bytes && std::ranges::all_of(key, plain);
  return "." + (bare ? key : in_quotes(key));
}

void list_parents(const Json& value, std::vector<const Json*>& parents) {
  if (!value.children.empty()) parents.push_back(&value);
  for (const Json& child : value.children) list_parents(child, parents);
}

}  // namespace

JsonField JsonField::operator[](std::string_view name) const {
  if (!*this) return {reader_, nullptr, parent_, name_};
  if (!is(Json::Kind::object)) {
    if (!std::exchange(value_->opened, true)) expect(Json::Kind::object, "an object");
    return {reader_, nullptr, value_};
  }
  value_->opened = true;
  Json* member = value_->find(name);
  if (member != nullptr) {
    member->asked_for = true;
  } else {
    reader_->misses_.push_back({value_, name});
  }
  return {reader_, member, value_, name};
}

std::vector<JsonField> JsonField::children(std::size_t most) const {
  std::vector<JsonField> fields;
  if (value_->children.size() > most) {
    complain(fmt::format("has {} entries; the most is {}", value_->children.size(), most));
    return fields;
  }
  fields.reserve(value_->children.size());
  for (Json& child : value_->children) fields.push_back({reader_, &child, value_});
  return fields;
}

std::vector<JsonField> JsonField::items(std::size_t most) const {
  return *this && expect(Json::Kind::array, "an array") ? children(most) : std::vector<JsonField>{};
}

std::vector<JsonField> JsonField::members(std::size_t most) const {
  return *this && expect(Json::Kind::object, "an object") ? children(most)
                                                          : std::vector<JsonField>{};
}

bool JsonField::expect(Json::Kind kind, std::string_view wanted) const {
  if (is(kind)) return true;
  if (*this) {
    complain(fmt::format("expected {}, found {}", wanted, as_found(*value_)));
  } else if (!name_.empty()) {
    complain(fmt::format("missing key \"{}\"", name_));
  }
  return false;
}

Problem JsonField::problem(std::string message) const {
  return reader_->problem_at(*this ? *value_ : *parent_, line(), std::move(message));
}

void JsonField::complain(std::string message) const {
  reader_->note(*this ? *value_ : *parent_, line(), std::move(message));
}

bool JsonField::boolean() const {
  return expect(Json::Kind::boolean, "true or false") && value_->number != 0;
}

double JsonField::number(double low, double high) const {
  if (!expect(Json::Kind::number, "a number")) return std::clamp(0.0, low, high);
  if (value_->number >= low && value_->number <= high) return value_->number;
  complain(fmt::format("must be from {} to {}, not {}", low, high, value_->number));
  return std::clamp(0.0, low, high);
}

double JsonField::number_or(double fallback, double low, double high) const {
  if (!*this) return fallback;
  const double found = number(low, high);
  return is(Json::Kind::number) && found == value_->number ? found
                                                           : std::clamp(fallback, low, high);
}

int JsonField::integer(int low, int high) const {
  const double found = number(low, high);
  if (found != std::floor(found)) complain(fmt::format("must be a whole number, not {}", found));
  return static_cast<int>(found);
}

std::uint64_t JsonField::unsigned64() const {
  std::uint64_t whole = 0;
  if (!expect(Json::Kind::number, "a whole number")) return whole;
  const std::string digits = compact_json(*value_);
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, whole).ptr != end) {
    complain(fmt::format("must be a whole number from 0 to {}, not {}", UINT64_MAX, digits));
  }
  return whole;
}

std::string JsonField::text(std::size_t most_characters) const {
  if (!expect(Json::Kind::string, "a string")) return {};
  if (!is_longer_than(value_->text, most_characters)) return value_->text;
  complain(fmt::format("is longer than {} characters", most_characters));
  return {};
}

std::optional<std::string> JsonField::optional_text() const {
  return *this ? std::optional(text()) : std::nullopt;
}

std::size_t JsonField::one_of(std::span<const std::string> names) const {
  if (!expect(Json::Kind::string, "a string")) return 0;
  const auto found = std::ranges::find(names, value_->text);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  complain(unknown_name("value", value_->text, names));
  return 0;
}

double JsonField::coordinate() const {
  return number(-farthest_coordinate_m, farthest_coordinate_m);
}

Vec2 JsonField::point() const {
  if (is(Json::Kind::object)) return {(*this)["x"].coordinate(), (*this)["y"].coordinate()};
  if (!expect(Json::Kind::array, "a point such as [10, 20]")) return {};
  const std::vector<JsonField> pair = items();
  if (pair.size() == 2) return {pair[0].coordinate(), pair[1].coordinate()};
  complain(fmt::format("a point is [x, y], but this has {} entries", pair.size()));
  return {};
}

std::string JsonField::meta() const {
  return *this && expect(Json::Kind::object, "an object") ? compact_json(*value_) : "";
}

JsonReader::JsonReader(std::string_view text, const std::string& file, const JsonLimits& limits)
    : JsonReader(parse_json(text, file, limits), file) {}

JsonReader::JsonReader(Json document, std::string file)
    : document_(std::move(document)), file_(std::move(file)) {}

std::string JsonReader::path_to(const Json& place) const {
  if (&place == &document_) return "";
  const auto first_child = [](const Json* parent) { return parent->children.data(); };
  if (parents_.empty()) {
    list_parents(document_, parents_);
    std::ranges::sort(parents_, {}, first_child);
  }
  const Json& parent = *std::ranges::upper_bound(parents_, &place, {}, first_child)[-1];
  return path_to(parent) + (parent.kind == Json::Kind::object
                                ? as_path_step(place.key)
                                : fmt::format("[{}]", &place - parent.children.data()));
}

Problem JsonReader::problem_at(const Json& place, int line, std::string message) const {
  std::string where = path_to(place);
  if (where.starts_with('.')) where.erase(0, 1);
  return {file_, line, std::move(where), std::move(message)};
}

void JsonReader::note(const Json& place, int line, std::string message) {
  if (full()) return;
  if (problems_.size() == most_problems) {
    problems_.push_back({file_, 0, "", fmt::format("stopped after {} problems", most_problems)});
    return;
  }
  Problem problem = problem_at(place, line, std::move(message));
  const bool repeated = std::ranges::any_of(problems_, [&](const Problem& earlier) {
    return earlier.where == problem.where && earlier.message == problem.message;
  });
  if (!repeated) problems_.push_back(std::move(problem));
}

void JsonReader::check_keys_of(const Json& value) {
  for (const Json& child : value.children) check_keys_of(child);
  if (value.kind != Json::Kind::object) return;

  std::vector<const Json*> members;
  members.reserve(value.children.size());
  for (const Json& member : value.children) members.push_back(&member);
  std::ranges::sort(members, {}, [](const Json* member) {
    return std::pair<std::string_view, const Json*>(member->key, member);
  });
  for (std::size_t i = 0; i < members.size() && !full(); ++i) {
    const Json& member = *members[i];
    if (i > 0 && members[i - 1]->key == member.key) {
      note(value, member.line,
           fmt::format("duplicate key {} (also on line {}); keep one of them",
                       in_quotes(member.key), members[i - 1]->line));
    } else if (value.opened && !member.asked_for) {
      std::vector<std::string> absent;
      for (const Miss& miss : misses_) {
        if (miss.object == &value) absent.emplace_back(miss.name);
      }
      note(value, member.line,
           "unknown key " + in_quotes(member.key) + suggestion(member.key, absent));
    }
  }
}

void JsonReader::check_keys() { check_keys_of(document_); }

void JsonReader::throw_problems() {
  if (problems_.empty()) return;
  std::ranges::stable_sort(problems_, {}, [](const Problem& problem) {
    return problem.line > 0 ? problem.line : INT_MAX;
  });
  throw BadContent(problems_);
}

void JsonReader::finish() {
  check_keys();
  throw_problems();
}

void read_format(JsonReader& reader) {
  const JsonField format = reader.root()["format"];
  if (!format && reader.root().is(Json::Kind::object)) {
    format.complain("missing key \"format\"; add \"format\": 1");
  } else if (const int version = format.integer(1, INT_MAX); version > 1) {
    format.complain(fmt::format("this release reads format 1, not {}; upgrade Wreckon", version));
    reader.throw_problems();
  }
  // Editors use this key to find the schema.
  reader.root()["$schema"].optional_text();
}

}  // namespace wreckon::content
