#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/protocol/requests.hpp"

namespace wreckon::cli::tournament {

struct Entrant {
  std::string name;
  content::Loadout loadout;
  std::optional<std::string> driver;
  std::vector<std::string> command;  ///< of an outside program; empty if our AI drives
};

/// What an entrants file holds. With no entrants, it asks for a search.
struct EntrantsFile {
  std::vector<Entrant> entrants;
  std::optional<double> budget;
  protocol::request::Create create;  ///< its `setup`
};

/// Throws BadContent.
EntrantsFile read_entrants(const std::filesystem::path& file, const content::Catalogue& catalogue);

/// Such as "heavy: rocket, 2 light_gun left, mines". It names only what is not the default.
std::string summary_of(const content::Catalogue& catalogue, const content::Loadout& loadout);

}  // namespace wreckon::cli::tournament
