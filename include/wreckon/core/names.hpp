#pragma once

#include <array>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enum_from_string.hpp>
#include <boost/describe/enum_to_string.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Users know the values of a BOOST_DEFINE_ENUM_CLASS by their names in the code.
namespace wreckon {

template <class Enum>
std::string_view name_of(Enum value) {
  return boost::describe::enum_to_string(value, "");
}

template <class Enum>
std::optional<Enum> from_name(const std::string& name) {
  Enum value{};
  if (boost::describe::enum_from_string(name.c_str(), value) && name_of(value) == name)
    return value;
  return std::nullopt;
}

template <class Enum>
inline constexpr std::size_t count_of =
    boost::mp11::mp_size<boost::describe::describe_enumerators<Enum>>::value;

template <class Enum>
std::vector<std::string> names_of() {
  std::vector<std::string> names;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
      [&](auto value) { names.emplace_back(value.name); });
  return names;
}

/// An array with one element for each value of `Enum`.
template <class Enum, class T>
struct EnumArray {
  std::array<T, count_of<Enum>> values{};

  constexpr T& operator[](Enum key) { return values[static_cast<std::size_t>(key)]; }
  constexpr const T& operator[](Enum key) const { return values[static_cast<std::size_t>(key)]; }
  bool operator==(const EnumArray&) const = default;

  BOOST_DESCRIBE_CLASS(EnumArray, (), (values), (), ())
};

}  // namespace wreckon
