#include "entrants.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "wreckon/content/fitting.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/sim/weapons.hpp"

namespace wreckon::cli::tournament {
namespace {

using content::Json;
using content::JsonField;

std::vector<std::string> read_command(const JsonField& field) {
  constexpr std::size_t most_words = 256;
  constexpr std::size_t most_bytes = 64 << 10;
  if (!field) return {};
  if (!field.is(Json::Kind::array)) return {"/bin/sh", "-c", field.text(most_bytes)};
  std::vector<std::string> words;
  for (const JsonField& word : field.items(most_words)) words.push_back(word.text(most_bytes));
  if (field.value().children.empty()) field.complain("needs at least the program's name");
  return words;
}

std::string default_name(const content::Catalogue& catalogue, const Entrant& entrant) {
  if (!entrant.command.empty()) return entrant.command.back();
  const std::string car = summary_of(catalogue, entrant.loadout);
  return entrant.driver ? *entrant.driver + " in " + car : car;
}

Entrant read_entrant(const JsonField& field, const content::Catalogue& catalogue) {
  const JsonField nested = field["loadout"];
  Entrant entrant{field["name"].optional_text().value_or(field.key()),
                  content::read_loadout(nested ? nested : field), field["driver"].optional_text(),
                  read_command(field["command"])};
  if (entrant.driver && !entrant.command.empty()) {
    field.complain(R"(give either a "driver" or a "command", not both)");
  }
  try {
    sim::build_car(catalogue, entrant.loadout);
    if (entrant.driver) catalogue.driver_named(*entrant.driver);
    if (entrant.name.empty()) entrant.name = default_name(catalogue, entrant);
  } catch (const Refusal& refusal) {
    field.complain(refusal.what());
  }
  // Names are printed in tables.
  std::ranges::replace_if(entrant.name, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return entrant;
}

std::vector<Entrant> read_entrant_list(const JsonField& list, const content::Catalogue& catalogue) {
  constexpr std::size_t most_entrants = 100;
  std::vector<Entrant> entrants;
  const std::vector<JsonField> fields =
      list.is(Json::Kind::object) ? list.members(most_entrants) : list.items(most_entrants);
  for (const JsonField& field : fields) {
    Entrant entrant = read_entrant(field, catalogue);
    if (!entrant.name.empty() && std::ranges::count(entrants, entrant.name, &Entrant::name) > 0) {
      field.complain("another entrant is called " + content::in_quotes(entrant.name) +
                     R"(; give each its own "name")");
    }
    entrants.push_back(std::move(entrant));
  }
  if (fields.size() == list.value().children.size() && fields.size() < 2) {
    list.complain("needs at least two entrants");
  }
  return entrants;
}

protocol::request::Create read_setup(const JsonField& field) {
  const std::string body = field.meta();
  if (body.empty()) return {};
  for (const char* key : {"entries", "players", "cars_per_player", "chassis"}) {
    if (field.value().find(key) == nullptr) continue;
    field.complain(fmt::format(R"(the entrants settle "{}", so leave it out)", key));
  }
  try {
    return protocol::parse_create(body);
  } catch (const Refusal& refusal) {
    field.complain(refusal.what());
    return {};
  }
}

}  // namespace

EntrantsFile read_entrants(const std::filesystem::path& file, const content::Catalogue& catalogue) {
  content::JsonReader reader(content::read_file(file), file.string());
  const JsonField root = reader.root();
  EntrantsFile read;
  if (root.is(Json::Kind::array)) {
    read.entrants = read_entrant_list(root, catalogue);
  } else {
    read.create = read_setup(root["setup"]);
    const JsonField budget = root["budget"];
    if (budget.is(Json::Kind::string) && budget.value().text == "default") {
      read.budget = catalogue.budget;
    } else if (budget) {
      read.budget = budget.number(0, content::most_price);
    }
    if (const JsonField list = root["entrants"]) {
      read.entrants = read_entrant_list(list, catalogue);
    } else if (!budget) {
      root.complain(R"(give "entrants" to play, or a "budget" to search)");
    }
  }
  reader.finish();
  return read;
}

std::string summary_of(const content::Catalogue& catalogue, const content::Loadout& loadout) {
  const content::Loadout whole = content::completed(catalogue, loadout);
  const content::Loadout stock = content::completed(catalogue, {.chassis = whole.chassis});
  std::string car = *whole.chassis;
  if (whole.tyres != stock.tyres) car += " on " + *whole.tyres;
  const std::vector<content::Mounting>& weapons = *whole.weapons;
  if (std::ranges::is_permutation(weapons, *stock.weapons)) return "stock " + car;

  std::vector<std::string> groups;
  for (auto each = weapons.begin(); each != weapons.end(); ++each) {
    if (std::ranges::find(weapons, *each) != each) continue;
    const auto count = std::ranges::count(weapons, *each);
    std::string group = count > 1 ? fmt::format("{} {}", count, each->weapon) : each->weapon;
    if (each->mount != catalogue.weapons[catalogue.weapon_named(each->weapon)].mounts.front()) {
      group += fmt::format(" {}", name_of(each->mount));
    }
    groups.push_back(std::move(group));
  }
  return groups.empty() ? "unarmed " + car : fmt::format("{}: {}", car, fmt::join(groups, ", "));
}

}  // namespace wreckon::cli::tournament
