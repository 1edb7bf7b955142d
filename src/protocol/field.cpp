#include "field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cctype>
#include <cmath>
#include <utility>

#include "wreckon/content/json_reader.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/core/text.hpp"
#include "wreckon/protocol/requests.hpp"

namespace wreckon::protocol {
namespace {

constexpr double most_exact = 1ULL << 53;

content::Json tree_of(simdjson::dom::element value) {
  using content::Json;
  Json tree;
  if (value.is_object()) {
    tree = Json::object();
    for (const auto member : simdjson::dom::object(value))
      tree.add(std::string(member.key), tree_of(member.value));
  } else if (value.is_array()) {
    tree = Json::array();
    for (const auto item : simdjson::dom::array(value)) tree.add(tree_of(item));
  } else if (value.is_string()) {
    tree = Json::of_string(std::string(std::string_view(value)));
  } else if (value.is_bool()) {
    tree = Json::of_boolean(bool(value));
  } else if (value.is_number()) {
    tree = Json::of_number(double(value));
    const bool is_whole = value.type() != simdjson::dom::element_type::DOUBLE;
    if (is_whole && std::abs(tree.number) >= most_exact) tree.text = simdjson::minify(value);
  }
  return tree;
}

/// U+0080 to U+009F count too, since some terminals obey them.
bool has_control_character(std::string_view utf8) {
  unsigned char before = 0;
  return std::ranges::any_of(utf8, [&](unsigned char byte) {
    return std::iscntrl(byte) != 0 || (std::exchange(before, byte) == 0xC2U && byte < 0xA0U);
  });
}

}  // namespace

content::Json Field::tree() const { return tree_of(value_); }

Field Field::refused_as(const char* code) const {
  Field field = *this;
  field.code_ = code;
  return field;
}

void Field::allow_only(std::initializer_list<std::string_view> keys) const {
  std::bitset<64> seen;
  for (const auto member : object()) {
    if (member.value.is_null()) continue;
    const auto* known = std::ranges::find(keys, member.key);
    if (known == keys.end()) {
      refuse(content::unknown_name("key", member.key,
                                   std::vector<std::string>(keys.begin(), keys.end())));
    }
    if (seen.test(known - keys.begin())) refuse(fmt::format("\"{}\" is given twice", member.key));
    seen.set(known - keys.begin());
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  simdjson::dom::element member;
  if (object().at_key(key).get(member) != simdjson::SUCCESS || member.is_null()) return {};
  return Field(*this, member, key, 0);
}

Field Field::operator[](std::string_view key) const {
  const std::optional<Field> member = find(key);
  if (!member) refuse(fmt::format("\"{}\" is missing", key));
  return *member;
}

bool Field::flag() const {
  if (!value_.is_bool()) refuse("must be true or false");
  return value_.get_bool().value_unsafe();
}

double Field::number(double most_size) const {
  double number = 0;
  if (value_.get(number) != simdjson::SUCCESS || std::abs(number) > most_size) {
    refuse(fmt::format("must be a number from {} to {}", -most_size, most_size));
  }
  return number;
}

std::uint64_t Field::whole(std::uint64_t least, std::uint64_t most) const {
  // Some languages write every number with a fraction, as in 3.0.
  std::uint64_t number = 0;
  bool is_whole = value_.get(number) == simdjson::SUCCESS;
  if (value_.type() == simdjson::dom::element_type::DOUBLE) {
    const double written = value_.get_double().value_unsafe();
    is_whole = written >= 0 && written <= most_exact && written == std::floor(written);
    if (is_whole) number = static_cast<std::uint64_t>(written);
  }
  if (!is_whole || number < least || number > most) {
    refuse(fmt::format("must be a whole number from {} to {}", least, most));
  }
  return number;
}

std::string_view Field::view() const { return string(most_text_bytes); }

std::string Field::line(std::size_t most_characters) const {
  const std::string_view text = string(most_characters);
  if (text.empty() || has_control_character(text)) {
    refuse(fmt::format("must be 1 to {} characters, with no control characters", most_characters));
  }
  return std::string(text);
}

std::string_view Field::string(std::size_t most_characters) const {
  std::string_view text;
  if (value_.get(text) != simdjson::SUCCESS) refuse("must be a string");
  if (is_longer_than(text, most_characters)) {
    refuse(fmt::format("is over {} characters long", most_characters));
  }
  return text;
}

void Field::refuse(std::string_view cause) const {
  throw Refusal(code_,
                parent_ == nullptr ? std::string(cause) : fmt::format("{}: {}", path(), cause));
}

simdjson::dom::object Field::object() const {
  if (!value_.is_object()) refuse("must be an object");
  return value_.get_object().value_unsafe();
}

simdjson::dom::array Field::array(std::size_t most) const {
  if (!value_.is_array()) refuse("must be a list");
  const simdjson::dom::array items = value_.get_array().value_unsafe();
  if (items.size() > most) refuse(fmt::format("has more than {} items", most));
  return items;
}

std::string Field::path() const {
  if (parent_ == nullptr) return "";
  const std::string above = parent_->path();
  if (key_.empty()) return fmt::format("{}[{}]", above, index_);
  return fmt::format("{}{}{}", above, above.empty() ? "" : ".", key_);
}

}  // namespace wreckon::protocol
