#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/content/fitting.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::test::loadouts {

using Catch::Contains;
using content::Loadout;
using content::LoadoutPart;
using content::Mount;
using game::Match;

static Match waiting(game::Setup setup) {
  setup.cars = 2;
  setup.players = 1;
  return Match::create(atlas_from(empty_square), setup, 1);
}

static std::string verdict(Match match, const Loadout& loadout) {
  try {
    match.equip(0, loadout);
    return "allowed";
  } catch (const Refusal& refusal) {
    CHECK(std::string(refusal.code()) == "bad_loadout");
    return refusal.what();
  }
}

static Loadout with_front_guns(const std::string& chassis, std::size_t guns) {
  return {.chassis = chassis, .weapons = std::vector(guns, content::Mounting{"light_gun"})};
}

static Loadout loadout_of(const Match& match, CarId id) {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const sim::Car& car = *match.world().find(id);
  Loadout loadout{catalogue.chassis[car.chassis].name, catalogue.tyres[car.tyres].name};
  loadout.weapons.emplace();
  for (const sim::MountedWeapon& each : car.weapons) {
    loadout.weapons->push_back({catalogue.weapons[each.weapon].name, each.mount});
  }
  return loadout;
}

TEST_CASE("a player may take any stock car, but not more than the mounts or the budget allow") {
  const Match match = waiting({});
  for (const content::Chassis& chassis : match.atlas()->catalogue().chassis) {
    CHECK(verdict(match, {.chassis = chassis.name}) == "allowed");
  }
  CHECK_THAT(verdict(match, with_front_guns("heavy", 8)), Contains("front mount"));
  CHECK_THAT(verdict(waiting({.budget = 1e6}), with_front_guns("heavy", 8)), Contains("mount"));

  Loadout extra = content::completed(match.atlas()->catalogue(), {.chassis = "heavy"});
  extra.weapons->push_back({"turret", Mount::roof});
  CHECK_THAT(verdict(match, extra), Contains("budget"));
  const double price = content::price_of(match.atlas()->catalogue(), extra);
  CHECK(verdict(waiting({.budget = price}), extra) == "allowed");
  CHECK_THAT(verdict(waiting({.budget = price - 0.01}), extra), Contains("budget"));
}

TEST_CASE("an unarmed match offers no choice of weapons, and refuses none") {
  const Match unarmed = waiting({.armed = false});
  CHECK(unarmed.loadout_rules(0).locked == std::vector{LoadoutPart::weapons});
  CHECK(verdict(unarmed, with_front_guns("light", 1)) == "allowed");
}

TEST_CASE("what the creator sets is locked, and the rest is free") {
  const Match light = waiting({.chassis = {"light"}});
  CHECK(light.loadout_rules(0).locked == std::vector{LoadoutPart::chassis});
  CHECK_THAT(verdict(light, {.chassis = "heavy"}), Contains(R"(chassis to "light")"));
  CHECK(verdict(light, with_front_guns("light", 1)) == "allowed");

  Match armed = waiting({.entries = {{.loadout = carrying("oil", Mount::rear)}}});
  CHECK_THAT(verdict(armed, carrying("light_gun")), Contains("locked"));
  armed.equip(0, {.chassis = "heavy"});
  CHECK(loadout_of(armed, 1).weapons == carrying("oil", Mount::rear).weapons);
}

TEST_CASE("the creator may say what is locked") {
  using Parts = std::vector<LoadoutPart>;
  CHECK(verdict(waiting({.chassis = {"light"}, .locked = Parts{}}), {.chassis = "heavy"}) ==
        "allowed");
  CHECK_THAT(verdict(waiting({.locked = Parts{LoadoutPart::tyres}}), {.tyres = "offroad"}),
             Contains("locked"));
}

TEST_CASE("the creator's own cars are not held to the budget or the mounts") {
  const Loadout brute = with_front_guns("heavy", 8);
  const Match locked = waiting({.entries = {{.loadout = brute}}});
  CHECK(locked.world().cars[0].weapons.size() == 8);
  CHECK(verdict(locked, brute) == "allowed");

  const Match free =
      waiting({.entries = {{.loadout = brute}}, .locked = std::vector<LoadoutPart>{}});
  CHECK(free.loadout_rules(0).budget == free.atlas()->catalogue().budget);
  CHECK(verdict(free, with_front_guns("heavy", 7)) != "allowed");
}

TEST_CASE("a seat gets its own car back") {
  Match match = waiting({.chassis = {"medium"}});
  const std::string before = match.hash();
  match.equip(0, unarmed("medium"));
  CHECK(match.world().cars[0].weapons.empty());
  match.equip(0, {});
  CHECK(match.hash() == before);
}

TEST_CASE("under a low budget, choosing nothing gains nothing") {
  const auto atlas = atlas_from(empty_square);
  const content::Catalogue& catalogue = atlas->catalogue();
  const double least = content::price_of(catalogue, unarmed("light"));
  for (int step = 0; step <= 20; ++step) {
    const double budget = std::lerp(least, catalogue.budget, step / 20.0);
    const Match match = waiting({.budget = budget});
    CHECK(loadout_of(match, 1) == match.loadout_rules(0).loadout);
    for (const CarId car : {1, 2}) {
      CHECK(content::price_of(catalogue, loadout_of(match, car)) <= budget);
    }
  }
}

TEST_CASE("no series of choices gives a car that breaks a rule") {
  Match match = waiting({});
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  Dice dice(5);
  int allowed = 0;
  for (int i = 0; i < 400; ++i) {
    Loadout wish;
    if (dice.chance(0.7)) wish.chassis = catalogue.chassis[dice.below(4)].name;
    if (dice.chance(0.7)) wish.weapons.emplace(dice.below(5));
    for (content::Mounting& each :
         wish.weapons ? std::span(*wish.weapons) : std::span<content::Mounting>{}) {
      const content::Weapon& weapon = catalogue.weapons[dice.below(catalogue.weapons.size())];
      each = {weapon.name, weapon.mounts[dice.below(weapon.mounts.size())]};
    }
    if (verdict(match, wish) != "allowed") continue;
    match.equip(0, wish);
    ++allowed;
    CHECK(!content::objection_to_choice(catalogue, loadout_of(match, 1), catalogue.budget));
  }
  CHECK(allowed > 100);
}

}  // namespace wreckon::test::loadouts
