#pragma once

#include <array>
#include <bit>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/tuple_size.hpp>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "wreckon/core/name_hash.hpp"

// The stored form of any BOOST_DESCRIBE_STRUCT, exact to the bit.
//
// A member is stored under a hash of its name. So members may be added (old data gives them their
// default), removed and reordered; renaming one or changing its type needs a migration. Enums and
// variants are stored by position, so they grow only at the end.
namespace wreckon {

namespace codec {

static_assert(std::endian::native == std::endian::little);

template <class T>
using Members = boost::describe::describe_members<T, boost::describe::mod_public>;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept Sequence = requires(T& items) { items.begin(); };

/// A class that says for itself which of its values are stored, in order.
template <class T>
concept StoresItself = requires(T& value) { T::visit_stored(value, [](auto&) {}); };

using Tag = std::uint16_t;
template <class Member>
inline constexpr Tag tag_of = static_cast<Tag>(name_hash(Member::name));

template <template <class...> class List, class... Member>
constexpr bool tags_differ(List<Member...> /*members*/) {
  using boost::mp11::mp_list;
  return boost::mp11::mp_is_set<mp_list<std::integral_constant<Tag, tag_of<Member>>...>>::value;
}

// Numbers take seven bits a byte, lowest first; the top bit says that more follow.
inline constexpr unsigned more_follows = 0x80;

class Writer {
 public:
  Writer();

  template <class T>
  void write(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      write_raw(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      write_number(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      write_number(value.size());
      std::memcpy(extend(value.size()), value.data(), value.size());
    } else if constexpr (is_a<T, std::optional>) {
      write(value.has_value());
      if (value) write(*value);
    } else if constexpr (is_a<T, std::variant>) {
      write(value.index());
      std::visit([this](const auto& held) { this->write(held); }, value);
    } else if constexpr (Sequence<T>) {
      write(value.size());
      for (const auto& item : value) write(item);
    } else if constexpr (StoresItself<T>) {
      T::visit_stored(value, [this](const auto& part) { this->write(part); });
    } else {
      write_members(value);
    }
  }

  std::string finish() &&;

 private:
  template <class T>
  void write_members(const T& value) {
    static_assert(boost::mp11::mp_size<Members<T>>::value == boost::pfr::tuple_size_v<T>,
                  "BOOST_DESCRIBE_STRUCT must list every member");
    static_assert(tags_differ(Members<T>{}), "two members hash alike: rename one");
    write_number(boost::mp11::mp_size<Members<T>>::value);
    boost::mp11::mp_for_each<Members<T>>([&](auto member) {
      write_raw(tag_of<decltype(member)>);
      const std::size_t size_at = used_;
      extend(1);
      write(value.*member.pointer);
      fill_in_size(size_at);
    });
  }

  template <class T>
  void write_raw(T value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }

  [[gnu::always_inline]] char* extend(std::size_t size) {
    used_ += size;
    if (used_ > bytes_.size()) grow();
    return bytes_.data() + used_ - size;
  }

  // Nearly all numbers and sizes fit in one byte.
  [[gnu::always_inline]] void write_number(std::uint64_t number) {
    if (number >= more_follows) return write_long_number(number);
    *extend(1) = static_cast<char>(number);
  }
  [[gnu::always_inline]] void fill_in_size(std::size_t size_at) {
    const std::size_t size = used_ - size_at - 1;
    if (size >= more_follows) return fill_in_long_size(size_at, size);
    bytes_[size_at] = static_cast<char>(size);
  }

  void grow();
  void write_long_number(std::uint64_t number);
  void fill_in_long_size(std::size_t size_at, std::size_t size);

  std::string bytes_;
  std::size_t used_ = 0;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void read(T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      value = read_raw<T>();
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value = static_cast<T>(read_number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(read_number());
    } else if constexpr (is_a<T, std::optional>) {
      value.reset();
      if (read_number() != 0) read(value.emplace());
    } else if constexpr (is_a<T, std::variant>) {
      boost::mp11::mp_with_index<std::variant_size_v<T>>(
          read_at_most(std::variant_size_v<T> - 1),
          [&](auto index) { this->read(value.template emplace<index>()); });
    } else if constexpr (is_a<T, std::vector>) {
      value.assign(read_at_most(rest_.size()), {});
      for (auto& item : value) read(item);
    } else if constexpr (Sequence<T>) {
      const std::size_t count = read_at_most(value.size());
      for (std::size_t i = 0; i < count; ++i) read(value[i]);
    } else if constexpr (StoresItself<T>) {
      T::visit_stored(value, [this](auto& part) { this->read(part); });
    } else {
      read_members(value);
    }
  }

 private:
  template <class T>
  void read_members(T& value) {
    for (std::size_t left = read_number(); left > 0; --left) {
      const auto tag = read_raw<Tag>();
      Reader field(take(read_number()));
      boost::mp11::mp_for_each<Members<T>>([&](auto member) {
        if (tag == tag_of<decltype(member)>) field.read(value.*member.pointer);
      });
    }
  }

  template <class T>
  T read_raw() {
    T value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view take(std::size_t size);
  std::uint64_t read_number();
  std::size_t read_at_most(std::size_t most);

  std::string_view rest_;
};

}  // namespace codec

template <class T>
std::string encode(const T& value) {
  codec::Writer writer;
  writer.write(value);
  return std::move(writer).finish();
}

/// Throws std::runtime_error if `bytes` are damaged or cut short.
template <class T>
T decode(std::string_view bytes) {
  T value{};
  codec::Reader(bytes).read(value);
  return value;
}

}  // namespace wreckon
