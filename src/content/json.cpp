#include "wreckon/content/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "wreckon/content/problem.hpp"

namespace wreckon::content {
namespace {

/// Below this, a double holds every integer.
constexpr double exact_integers = 0x1p53;

/// Lets the parser's callbacks see how far it has read, which is all that it offers for lines.
struct TrackedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  TrackedCursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const TrackedCursor& other) const { return *at == *other.at; }
};

/// Receives nlohmann's SAX events.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, const std::string& file, const JsonLimits& limits)
      : file_(file), limits_(limits), counted_to_(text.data()), read_to_(text.data()) {}

  TrackedCursor cursor() { return {&read_to_}; }
  Json take() { return std::move(root_); }

  bool null() { return place({}); }
  bool boolean(bool value) { return place(Json::of_boolean(value)); }
  bool number_integer(std::int64_t value) { return place_integer(value); }
  bool number_unsigned(std::uint64_t value) { return place_integer(value); }
  bool number_float(double value, const std::string&) { return place(Json::of_number(value)); }
  bool string(std::string& value) { return place(Json::of_string(std::move(value))); }
  static bool binary(nlohmann::json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Json::object()); }
  bool start_array(std::size_t) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t, const std::string& token, const std::exception& error) {
    // The library's own text repeats the position, and quotes input that may not be valid UTF-8.
    std::string cause = error.what();
    const std::size_t dash = cause.find(" - ");
    if (dash == std::string::npos) refuse("the number " + in_quotes(token) + " is too large");
    cause.erase(0, dash + 3);
    if (const std::size_t quote = cause.find("; last read"); quote != std::string::npos) {
      constexpr std::size_t shown = 24;
      const std::size_t skipped = token.size() - std::min(token.size(), shown);
      cause = cause.substr(0, quote) + " at the end of " + in_quotes(token.substr(skipped));
    }
    const bool closed_early =
        cause.starts_with("unexpected '}'") || cause.starts_with("unexpected ']'");
    refuse("not valid JSON: " + cause + (closed_early ? " (is there a comma too many?)" : ""));
  }

 private:
  template <class Integer>
  bool place_integer(Integer value) {
    Json number = Json::of_number(static_cast<double>(value));
    if (std::abs(number.number) >= exact_integers) number.text = std::to_string(value);
    return place(std::move(number));
  }

  bool place(Json value) {
    if (++values_ > limits_.values) refuse(fmt::format("more than {} values", limits_.values));
    value.line = line();
    value.key = std::exchange(key_, {});
    if (open_.empty()) {
      root_ = std::move(value);
    } else {
      open_.back()->add(std::move(value));
    }
    return true;
  }

  bool open(Json container) {
    if (open_.size() >= limits_.depth) {
      refuse(fmt::format("nested more than {} deep", limits_.depth));
    }
    container.children.reserve(2);
    place(std::move(container));
    open_.push_back(open_.empty() ? &root_ : &open_.back()->children.back());
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  /// The last character read is left out: after a number, it may be the line's end.
  int line() {
    for (; read_to_ - counted_to_ > 1; ++counted_to_) line_ += *counted_to_ == '\n' ? 1 : 0;
    return line_;
  }

  [[noreturn]] void refuse(std::string message) {
    throw BadContent({{file_, line(), "", std::move(message)}});
  }

  const std::string& file_;
  const JsonLimits& limits_;
  const char* counted_to_;
  const char* read_to_;
  int line_ = 1;
  std::size_t values_ = 0;
  Json root_;
  std::string key_;
  std::vector<Json*> open_;
};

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

Json parse_json(std::string_view text, const std::string& file, const JsonLimits& limits) {
  // The parser would take a NUL for the end, and ignore what follows.
  if (text.find('\0') != std::string_view::npos) {
    throw BadContent({{file, 0, "", "not valid JSON: it holds a NUL byte"}});
  }
  TreeBuilder builder(text, file, limits);
  const char* end = text.data() + text.size();
  nlohmann::json::sax_parse(builder.cursor(), TrackedCursor{&end}, &builder,
                            nlohmann::json::input_format_t::json, true, limits.comments);
  return builder.take();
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
