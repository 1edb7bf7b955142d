#include "wreckon/ai/chase.hpp"

#include <functional>
#include <set>

#include "drivers/fight/fighter.hpp"
#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/ai/arena_driver.hpp"
#include "wreckon/ai/gunner.hpp"

namespace wreckon::test::chase {

using sim::EventType;
using sim::Side;

/// Car 1 attacks car 2, which coasts. Gives all that happened.
static sim::Outcome attack_for(Scene& scene, int turns, bool firing = false) {
  sim::Outcome all;
  for (int turn = 0; turn < turns && scene.car(2).active(); ++turn) {
    const ai::Situation seen = scene.seen_by(1);
    sim::Orders orders{ai::attack(seen, scene.car(2))};
    if (firing) orders.fire = ai::choose_shots(seen, orders.move);
    const sim::Outcome outcome = scene.play({orders});
    all.events.insert(all.events.end(), outcome.events.begin(), outcome.events.end());
  }
  return all;
}

static bool would_ram(
    const std::string& ours, const std::string& theirs,
    const std::function<void(Scene&)>& change = [](Scene&) {}) {
  Scene scene;
  scene.add({}, 10, {.chassis = ours});
  scene.add({{30, 0}, pi}, 10, {.chassis = theirs});
  change(scene);
  return ai::worth_ramming(scene.seen_by(1), scene.car(2));
}

TEST_CASE("mass and armour decide whether to ram") {
  CHECK(would_ram("heavy", "light"));
  CHECK_FALSE(would_ram("light", "heavy"));
  CHECK_FALSE(would_ram("reference", "reference"));
  CHECK(would_ram("reference", "reference", [](Scene& s) {
    s.car(2).armour = {};
    s.car(2).health.engine = 0.5;
  }));
  CHECK_FALSE(would_ram("medium", "reference", [](Scene& s) { s.car(1).armour[Side::front] = 0; }));
}

TEST_CASE("no car rams a team-mate or a wreck") {
  CHECK_FALSE(would_ram("heavy", "light", [](Scene& s) { s.car(2).team = 1; }));
  CHECK_FALSE(
      would_ram("heavy", "light", [](Scene& s) { s.car(2).status = sim::Status::wrecked; }));
}

TEST_CASE("equal cars with nothing left to fire ram, so that the fight ends") {
  CHECK(would_ram("reference", "reference", [](Scene& s) { s.car(1).weapons[0].ammo = 0; }));
}

TEST_CASE("a rammer aims where its target will be") {
  Scene scene;
  scene.add({}, 14, unarmed("heavy"));
  scene.add({{40, -18}, pi / 2}, 11, unarmed("light"));
  const auto impacts = events_of(attack_for(scene, 4), EventType::impact);
  REQUIRE_FALSE(impacts.empty());
  CHECK(impacts[0].at->y > 0);
  CHECK(*impacts[0].speed > 10);
}

TEST_CASE("a light car makes gun runs at a truck, and never touches it") {
  Scene scene;
  scene.add({}, 20, {.chassis = "light"});
  scene.add({{60, 0}, pi}, 10, unarmed("heavy"));
  scene.rules.damage = false;
  const sim::Outcome outcome = attack_for(scene, 30, true);
  CHECK(events_of(outcome, EventType::impact).empty());
  CHECK(events_of(outcome, EventType::shot).size() >= 10);
}

TEST_CASE("a fighter does not count on a gun that will be reloading") {
  Scene scene;
  scene.add({}, 0, {.chassis = "heavy"});
  scene.add({{30, 0}, pi});
  const ai::Situation seen = scene.seen_by(1);
  ai::fight::Fighter rocketeer(seen, seen.self);
  const ai::fight::Posture ours = rocketeer.present_posture(seen);
  const ai::fight::Posture theirs{scene.body(2)};
  CHECK(rocketeer.fire(ours, 2, theirs) > 0);
  const int reload_turns = seen.setting.catalogue.weapons[seen.own.weapons[0].weapon].reload_turns;
  for (int turn = 0; turn < reload_turns; ++turn) {
    rocketeer.end_turn(ours, seen.view.find(2));
    CHECK(rocketeer.fire(ours, 2, theirs) == 0);
  }
  rocketeer.end_turn(ours, seen.view.find(2));
  CHECK(rocketeer.fire(ours, 2, theirs) > 0);
}

TEST_CASE("a fighter turns its damaged side away from the enemy's gun") {
  const Side stripped = GENERATE(Side::left, Side::right);
  Scene scene;
  scene.add({}, 8,
            {.weapons = {{{"light_gun", sim::Mount::left}, {"light_gun", sim::Mount::right}}}});
  scene.add({{40, 0}, pi});
  scene.car(1).armour[stripped] = 0;
  int turns_exposed = 0;
  for (int turn = 0; turn < 12; ++turn) {
    scene.play({{ai::fend_off(scene.seen_by(1), scene.car(2))}});
    const auto shots =
        sim::possible_shots(scene.setting(), scene.seen_by(2).view, scene.car(2), {});
    turns_exposed += shots.at(0).shot.target &&
                     sim::side_facing(scene.body(1), scene.car(2).position()) == stripped;
  }
  CHECK(turns_exposed == 0);
}

TEST_CASE("a chaser goes round a team-mate and a mine, and brakes for a wall") {
  Scene scene(square_with_a_wall);
  scene.add({{-30, 50}, 0}, 20, {.chassis = "heavy"}, GENERATE("ace", "rookie"));
  scene.add({{70, 50}, pi / 2}, 0, unarmed("light"));
  SECTION("team-mate") { scene.car(scene.add({{10, 50}, 0})).team = 1; }
  SECTION("mine") { lay(scene.atlas->catalogue(), scene.world, "mines", {10, 50}).owner = 2; }
  SECTION("wall") { scene.car(1).motion.pose.position.y = scene.car(2).motion.pose.position.y = 0; }
  CHECK(attack_for(scene, 3).events.empty());
}

TEST_CASE("a driver patrols, chases what it sees, and goes back to a path when the view is lost") {
  Scene scene(R"({"format": 1, "bounds": [-200, -200, 200, 200],
    "obstacles": [{"rectangle": [-40, -40, 40, 40]}],
    "paths": {"ring": {"loop": true, "waypoints": [[-70, -70], [70, -70], [70, 70], [-70, 70]]}}})");
  scene.add({{-20, -70}, 0}, 10);
  scene.add({{0, 70}, 0});
  ai::ArenaMemory memory;
  ai::Navigator navigator;
  const auto task_with_enemy_at = [&](Vec2 position) {
    scene.car(2).motion.pose.position = position;
    scene.play({{ai::drive_in_arena(scene.seen_by(1), memory, navigator)}});
    return memory.task;
  };
  CHECK(task_with_enemy_at({0, 70}) == ai::ArenaTask::patrol);
  CHECK(task_with_enemy_at({190, -70}) == ai::ArenaTask::patrol);
  CHECK(task_with_enemy_at({50, -70}) == ai::ArenaTask::chase);
  CHECK(task_with_enemy_at({0, 45}) == ai::ArenaTask::patrol);
}

TEST_CASE("drivers choose among several paths") {
  Scene scene(atlas_named("forts"));
  scene.add({{-116, 0}, 0});
  scene.add({{116, 0}, pi});
  std::set<std::size_t> chosen;
  for (scene.seed = 1; scene.seed <= 20; ++scene.seed) {
    ai::ArenaMemory memory;
    ai::Navigator navigator;
    ai::drive_in_arena(scene.seen_by(1), memory, navigator);
    chosen.insert(memory.path);
  }
  CHECK(chosen.size() >= 3);
}

}  // namespace wreckon::test::chase
