#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>
#include <string>

namespace wreckon::cli {

/// Declares options that are also read from WRECKON_* variables.
class OptionGroup {
 public:
  OptionGroup(CLI::App& command, std::string title) : command_(command), title_(std::move(title)) {}

  template <class Value>
  CLI::Option* add(const std::string& name, Value& value, const std::string& help) {
    return label(command_.add_option("--" + name, value, help), name)->capture_default_str();
  }

  template <class Number>
  CLI::Option* number(const std::string& name, Number& value, int least, const std::string& help,
                      int most = std::numeric_limits<int>::max()) {
    return add(name, value, help)->check(CLI::Range(least, most).description(""))->type_name("N");
  }

  void choice(const std::string& name, std::string& value, const std::string& help,
              const std::vector<std::string>& choices) {
    add(name, value, help)->transform(CLI::IsMember(choices, CLI::ignore_case));
  }

  void flag(const std::string& name, bool& value, const std::string& help) {
    label(command_.add_flag("--" + name, value, help), name);
  }

 private:
  CLI::Option* label(CLI::Option* option, std::string name) const {
    std::ranges::transform(name, name.begin(), [](char letter) {
      return letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    });
    return option->group(title_)->envname("WRECKON_" + name);
  }

  CLI::App& command_;
  std::string title_;
};

}  // namespace wreckon::cli
