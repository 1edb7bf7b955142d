#include "reading.hpp"
#include "wreckon/content/fitting.hpp"
#include "wreckon/content/json_reader.hpp"

namespace wreckon::test::catalogues {

using content::Effects;
using content::Json;

static std::string released_text() {
  return content::read_file("tests/content/fixtures/catalogue-0.1.0.json");
}

static const content::Weapon& weapon_in(const content::Catalogue& catalogue, const char* name) {
  return catalogue.weapons[catalogue.weapon_named(name)];
}

/// Why the shipped catalogue would be refused with one more weapon, or "loads".
static std::string verdict_on(const std::string& keys) {
  Json json = content::parse_json(content::load_catalogue()->source, "");
  json.find("weapons")->add("new",
                            content::parse_json(R"({"mass_kg": 9, "ammo": 9, )" + keys + "}", ""));
  try {
    content::read_catalogue(content::compact_json(json), "c.json");
    return "loads";
  } catch (const content::BadContent& error) {
    CHECK(error.problems().size() == 1);
    return error.what();
  }
}

TEST_CASE("a catalogue of 0.1.0 has no prices, and no limit but the payload") {
  const auto old = content::read_catalogue(released_text(), "old.json");
  CHECK(old->budget == 0);
  const content::Loadout brute{.chassis = "heavy",
                               .weapons = std::vector(8, content::Mounting{"light_gun"})};
  CHECK(!content::objection_to_choice(*old, brute, old->budget));
  CHECK(weapon_in(*old, "rocket").effects == Effects{.damage = 32});
  CHECK(weapon_in(*old, "mines").slides);
  CHECK(!weapon_in(*old, "oil").single_use);
}

TEST_CASE("the reference car and the old weapons keep the numbers of 0.1.0") {
  const Json old = content::description_of(*content::read_catalogue(released_text(), "old.json"));
  const Json now = content::description_of(*content::load_catalogue());
  const auto check_same = [&](const char* list, const char* name) {
    for (const Json& member : old.find(list)->find(name)->children) {
      if (member.key == "price" || (member.key == "mounts" && member.kind == Json::Kind::object))
        continue;
      INFO(name << '.' << member.key);
      CHECK(content::compact_json(member) ==
            content::compact_json(*now.find(list)->find(name)->find(member.key)));
    }
  };
  check_same("chassis", "reference");
  check_same("tyres", "road");
  for (const char* name : {"light_gun", "heavy_gun", "mines", "spikes", "oil"})
    check_same("weapons", name);
}

TEST_CASE("a list of effects reads back as it was written") {
  const Effects all{1, 2, 3, 4, 5, 6, 0.7, 0.8, 0.9, 0.5, 11};
  content::JsonReader reader(content::effects_json(all), "");
  CHECK(content::read_effects(reader.root()) == all);
  reader.finish();
  CHECK(content::effect_names({}).empty());
}

TEST_CASE("each slip in a weapon gets one message, which names it") {
  const std::string aimed = R"("delivery": "aimed", "range_m": 9, "accuracy": 1, )";
  const auto with = [&](const std::string& effects) {
    return verdict_on(aimed + R"("effects": [)" + effects + "]");
  };
  const std::string damage = R"({"effect": "damage", "points": 1})";
  CHECK(with(damage) == "loads");
  check_says(with(R"({"effect": "brun", "points": 1, "turns": 2})"), R"(did you mean "burn")");
  check_says(with(R"({"effect": "burn", "points": 1})"), R"(missing key "turns")");
  check_says(with(damage + "," + damage), "twice");
  check_says(with(R"({"effect": "repair", "share": 1})"), "must be dropped");
  check_says(with(""), "at least one");
  check_says(verdict_on(aimed + R"("arc_deg": 361, "effects": [)" + damage + "]"), "from 1 to 360");
  check_says(verdict_on(aimed + R"("mounts": ["top"], "effects": [)" + damage + "]"), "roof");
  check_says(verdict_on(aimed + R"("kind": "gun", "effects": [)" + damage + "]"), "not both");
}

}  // namespace wreckon::test::catalogues
