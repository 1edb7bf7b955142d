#pragma once

#include <simdjson.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wreckon/content/json.hpp"

namespace wreckon::protocol {

/// One value in a request. Whatever is asked of it is checked, and a Refusal says where it failed.
/// It is many times quicker than content::JsonField, which matters for orders. It refers to the
/// field that holds it, which must outlive it.
class Field {
 public:
  Field(simdjson::dom::element value, const char* code) : value_(value), code_(code) {}

  /// The same field, whose faults have another error code.
  Field refused_as(const char* code) const;

  /// Refuses all but an object with no other keys than these, each at most once.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  /// A member that is null counts as absent.
  std::optional<Field> find(std::string_view key) const;
  Field operator[](std::string_view key) const;

  /// `read(member)`, if there is such a member.
  template <class Read>
  auto if_given(std::string_view key, Read read) const {
    const std::optional<Field> member = find(key);
    return member ? std::optional(std::invoke(read, *member)) : std::nullopt;
  }

  template <class Read>
  auto list(std::size_t most, Read read) const {
    std::vector<std::invoke_result_t<Read, const Field&>> items;
    for (const simdjson::dom::element item : array(most)) {
      items.push_back(std::invoke(read, Field(*this, item, {}, items.size())));
    }
    return items;
  }

  bool flag() const;
  double number(double most_size) const;
  std::uint64_t whole(std::uint64_t least, std::uint64_t most) const;
  std::string_view view() const;
  std::string text() const { return std::string(view()); }
  /// Text for others to read: not empty, and on one line.
  std::string line(std::size_t most_characters) const;
  std::string json() const { return simdjson::minify(value_); }
  /// As the reader of maps takes it.
  content::Json tree() const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  Field(const Field& parent, simdjson::dom::element value, std::string_view key, std::size_t index)
      : value_(value), code_(parent.code_), parent_(&parent), key_(key), index_(index) {}

  std::string_view string(std::size_t most_characters) const;
  simdjson::dom::object object() const;
  simdjson::dom::array array(std::size_t most) const;
  std::string path() const;

  simdjson::dom::element value_;
  const char* code_;
  const Field* parent_ = nullptr;
  std::string_view key_;  ///< empty for an item of a list
  std::size_t index_ = 0;
};

}  // namespace wreckon::protocol
