#include "wreckon/store/options.hpp"

#include <cstdlib>
#include <stdexcept>

namespace wreckon::store {

std::string describe(const Options& options) {
  if (options.is_fleet()) return "its journal in PostgreSQL";
  if (options.folder.empty()) return "no journal";
  return "its journal in " + absolute(options.folder).string();
}

std::filesystem::path state_folder(const std::string& option) {
  if (option == "none") return {};
  if (!option.empty()) return option;
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (const auto states = variable("XDG_STATE_HOME"); states.is_absolute()) {
    return states / "wreckon";
  }
  if (const auto home = variable("HOME"); !home.empty()) return home / ".local/state/wreckon";
  throw std::runtime_error("HOME is not set, so there is no default state folder: give --state");
}

}  // namespace wreckon::store
