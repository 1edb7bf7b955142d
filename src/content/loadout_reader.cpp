#include <climits>

#include "wreckon/content/json_reader.hpp"

namespace wreckon::content {

std::vector<Mounting> read_mountings(const JsonField& list) {
  constexpr std::size_t most_listed = 32;
  std::vector<Mounting> mountings;
  for (const JsonField& item : list.items(most_listed)) {
    mountings.push_back({item["weapon"].text(), item["mount"].choice_or(Mount::front)});
  }
  return mountings;
}

Loadout read_loadout(const JsonField& object) {
  Loadout loadout{object["chassis"].optional_text(), object["tyres"].optional_text()};
  if (const JsonField weapons = object["weapons"]) loadout.weapons = read_mountings(weapons);
  return loadout;
}

Entry read_entry(const JsonField& object) {
  const JsonField team = object["team"];
  return {read_loadout(object), object["driver"].optional_text(),
          team.is(Json::Kind::number) ? std::to_string(team.integer(0, INT_MAX))
                                      : team.optional_text()};
}

}  // namespace wreckon::content
