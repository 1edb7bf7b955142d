#pragma once

#include <boost/describe.hpp>
#include <string>
#include <variant>

namespace wreckon::content {
class JsonField;
}

namespace wreckon::script {

inline constexpr std::size_t most_options = 32;
inline constexpr std::size_t most_option_bytes = 256;
inline constexpr double largest_option = 1e12;

using OptionValue = std::variant<bool, double, std::string>;

/// A setting that a match's creator gives to its script.
struct Option {
  std::string name;
  OptionValue value;
};
BOOST_DESCRIBE_STRUCT(Option, (), (name, value))

OptionValue read_option_value(const content::JsonField& field);

}  // namespace wreckon::script
