#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "wire.hpp"
#include "wreckon/content/mode.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/names.hpp"
#include "wreckon/protocol/requests.hpp"
#include "wreckon/script/option.hpp"

namespace wreckon::protocol {

template <class T>
concept MayBeAbsent = codec::is_a<T, std::optional> || codec::is_a<T, wire::Boxed>;

/// Writes JSON straight into a buffer. A BOOST_DESCRIBE_STRUCT is an object of its members, less
/// those that are absent.
///
/// Every value is followed by a comma, which a closing bracket then overwrites.
class JsonWriter {
 public:
  /// Enough for most replies.
  static constexpr std::size_t usual_bytes = 96;

  explicit JsonWriter(std::size_t expected_bytes = usual_bytes) : text_(expected_bytes, '\0') {}

  void open(char bracket) { append(bracket); }
  void close(char bracket) {
    if (ends_with_comma()) --used_;
    append(bracket);
    append(',');
  }

  /// `name` must need no escapes.
  void key(std::string_view name) {
    append('"');
    append(name);
    append("\":");
  }
  void key(wire::Id id) {
    value(id);
    text_[used_ - 1] = ':';
  }

  void key(const wire::Name& name) {
    string(name.text);
    text_[used_ - 1] = ':';
  }

  template <class Key, class T>
  void member(const Key& name, const T& item) {
    if constexpr (MayBeAbsent<T>) {
      if (item) member(name, *item);
    } else {
      key(name);
      value(item);
    }
  }

  template <class T>
  void members(const T& object) {
    boost::mp11::mp_for_each<codec::Members<T>>(
        [&](auto described) { this->member(name_in(described), object.*described.pointer); });
  }

  template <class T>
  void value(const T& item) {
    if constexpr (std::is_same_v<T, bool>) {
      append(item ? "true," : "false,");
    } else if constexpr (std::is_integral_v<T>) {
      append_minus_if(std::cmp_less(item, 0));
      const auto bits = static_cast<std::uint64_t>(item);
      append_digits(std::cmp_less(item, 0) ? -bits : bits);
      append(',');
    } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, content::Mode>) {
      string(name_of(item));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      string(item);
    } else if constexpr (codec::Sequence<const T>) {
      open('[');
      for (const auto& element : item) value(element);
      close(']');
    } else {
      open('{');
      members(item);
      close('}');
    }
  }

  template <std::int64_t Scale>
  void value(wire::Fixed<Scale> number) {
    append_minus_if(number.units < 0);
    const std::int64_t size = std::abs(number.units);
    append_digits(size / Scale);
    std::int64_t fraction = size % Scale;
    if (fraction != 0) append('.');
    for (; fraction != 0; fraction = fraction * 10 % Scale) {
      append(static_cast<char>('0' + fraction * 10 / Scale));
    }
    append(',');
  }

  template <class T, class Key>
  void value(const wire::Keyed<T, Key>& keyed) {
    open('{');
    for (const auto& [id, item] : keyed.items) member(id, item);
    close('}');
  }

  void value(const std::vector<script::Option>& options) {
    open('{');
    for (const script::Option& option : options)
      std::visit([&](const auto& held) { member(wire::Name{option.name}, held); }, option.value);
    close('}');
  }

  void value(wire::Id id) {
    append('"');
    append_digits(id.number);
    append("\",");
  }

  void value(const wire::Placing& placing) {
    open('[');
    value(placing.x);
    value(placing.y);
    value(placing.heading);
    close(']');
  }

  void value(wire::Verbatim verbatim) {
    append(verbatim.json);
    append(',');
  }

  /// The shortest text that reads back as `number`, which must be finite.
  void value(double number) {
    append_number(number);
    append(',');
  }

  void value(std::nullopt_t /*absent*/) { append("null,"); }

  bool ends_with_comma() const { return used_ > 0 && text_[used_ - 1] == ','; }

  /// All that was written, less the last comma.
  std::string finish() && {
    text_.resize(ends_with_comma() ? used_ - 1 : used_);
    return std::move(text_);
  }

  template <class Described>
  static std::string_view name_in(Described /*member*/) {
    constexpr std::string_view name = Described::name;
    return name;
  }

 private:
  /// Bytes that are not UTF-8 become U+FFFD.
  void string(std::string_view text);

  char* room_for(std::size_t bytes) {
    if (used_ + bytes > text_.size()) [[unlikely]] {
      grow(bytes);
    }
    return text_.data() + used_;
  }
  void grow(std::size_t bytes);

  void append(char letter) {
    *room_for(1) = letter;
    ++used_;
  }
  void append(std::string_view text) {
    std::ranges::copy(text, room_for(text.size()));
    used_ += text.size();
  }

  // A turn is mostly small numbers of unpredictable sign and length, so these do not branch on
  // either.
  void append_minus_if(bool is_negative) {
    *room_for(1) = '-';
    used_ += static_cast<std::size_t>(is_negative);
  }
  void append_digits(std::uint64_t number) {
    if (number > 9999) return append_number(number);
    const auto small = static_cast<std::uint32_t>(number);
    const std::uint32_t digits =
        small / 1000 | (small / 100 % 10) << 8 | (small / 10 % 10) << 16 | (small % 10) << 24;
    const int leading_zeros = std::countr_zero(digits | 1U << 24) / 8;
    const std::uint32_t text = (digits | 0x30303030U) >> (8 * leading_zeros);
    std::memcpy(room_for(sizeof text), &text, sizeof text);
    used_ += sizeof text - leading_zeros;
  }

  template <class Number>
  void append_number(Number number) {
    constexpr std::size_t most_digits = 32;
    char* const start = room_for(most_digits);
    used_ += std::to_chars(start, start + most_digits, number).ptr - start;
  }

  std::string text_;
  std::size_t used_ = 0;
};

/// Leaves the message's object open.
JsonWriter begin_message(std::string_view type, const RequestId& id = {},
                         std::size_t expected_bytes = JsonWriter::usual_bytes);
std::string end_message(JsonWriter&& out);

/// A message is a described struct with a static `type`.
template <class Body>
std::string message_of(const Body& body, const RequestId& id = {}) {
  JsonWriter out = begin_message(Body::type, id);
  out.members(body);
  return end_message(std::move(out));
}

}  // namespace wreckon::protocol
