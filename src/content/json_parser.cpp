#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "limits.hpp"
#include "wreckon/content/json.hpp"
#include "wreckon/content/problem.hpp"

namespace wreckon::content {
namespace {

/// The unquoted word of `text` that holds the character at `position`, or ends there.
std::string_view bare_word_at(std::string_view text, std::size_t position) {
  constexpr std::string_view separators = " \t\r\n,:[]{}";
  const std::size_t inside = std::min(text.find_last_not_of(separators, position), text.size());
  const std::size_t first = text.find_last_of(separators, inside) + 1;
  return text.substr(first, text.find_first_of(separators, inside) - first);
}

/// The slip that people most often make to get this complaint from the parser, or nothing.
std::string_view likely_slip(std::string_view cause) {
  if (cause.starts_with("unexpected end")) return " (is it cut short, or a bracket left open?)";
  const bool at_closer = cause.starts_with("unexpected '}'") || cause.starts_with("unexpected ']'");
  if (cause.ends_with("expected '}'") || cause.ends_with("expected ']'")) {
    return at_closer ? " (do the brackets match?)" : " (is a comma missing before it?)";
  }
  return at_closer ? " (is there a comma too many?)" : "";
}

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
      : text_(text),
        file_(file),
        limits_(limits),
        counted_to_(text.data()),
        read_to_(text.data()) {}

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

  bool parse_error(std::size_t bytes_read, const std::string& token, const std::exception& error) {
    // The library's own text repeats the position, and quotes input that may not be valid UTF-8.
    std::string cause = error.what();
    const std::size_t dash = cause.find(" - ");
    if (dash == std::string::npos) refuse("the number " + in_quotes(token) + " is too large");
    cause.erase(0, dash + 3);
    if (cause.starts_with("invalid literal")) {
      refuse(
          fmt::format("not valid JSON: {} is no value; keys and text go in straight double quotes",
                      in_quotes(bare_word_at(text_, bytes_read - 1))));
    }
    if (const std::size_t quote = cause.find("; last read"); quote != std::string::npos) {
      constexpr std::size_t shown = 24;
      const std::size_t skipped = token.size() - std::min(token.size(), shown);
      cause = cause.substr(0, quote) + " at the end of " + in_quotes(token.substr(skipped));
    }
    refuse(fmt::format("not valid JSON: {}{}", cause, likely_slip(cause)));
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

  std::string_view text_;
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

}  // namespace

Json parse_json(std::string_view text, const std::string& file, const JsonLimits& limits) {
  // The parser would take a NUL for the end, and ignore what follows.
  if (text.find('\0') != std::string_view::npos) {
    throw BadContent(
        {{file, 0, "", "not valid JSON: it holds a NUL byte, as UTF-16 does; use UTF-8"}});
  }
  TreeBuilder builder(text, file, limits);
  const char* end = text.data() + text.size();
  nlohmann::json::sax_parse(builder.cursor(), TrackedCursor{&end}, &builder,
                            nlohmann::json::input_format_t::json, true, limits.comments);
  return builder.take();
}

}  // namespace wreckon::content
