#pragma once

#include <optional>
#include <span>
#include <vector>

#include "wreckon/ai/road.hpp"

// Cars that travel and fight together. The members share what they see, as if by radio.
namespace wreckon::ai::gang {

BOOST_DEFINE_ENUM_CLASS(Part, traveller, trader, escort, pirate)

struct Member {
  CarId car = 0;
  Part part = Part::pirate;
  road::Journey detour;  ///< its own way, while it is out of formation
  int stood_turns = 0;   ///< at a station
};
BOOST_DESCRIBE_STRUCT(Member, (), (car, part, detour, stood_turns))

BOOST_DEFINE_ENUM_CLASS(Purpose, patrol, station, ambush, prey, destination)

struct Errand {
  Purpose purpose = Purpose::patrol;
  Vec2 position;
  double radius_m = 0;
  int turns = 0;         ///< to stay there, or to patrol for
  nav::RoadPlace place;  ///< the nearest on a road
};
BOOST_DESCRIBE_STRUCT(Errand, (), (purpose, position, radius_m, turns, place))

// clang-format off
BOOST_DEFINE_ENUM_CLASS(Activity,
    travel,  // in formation, on its errand
    visit,   // off the road, each car making for the errand's position
    lurk,    // in ambush
    fight,
    flee)
// clang-format on

struct Gang {
  std::vector<Member> members;  ///< in order of slot, so the leader is first
  content::Formation formation = content::Formation::column;
  Activity activity = Activity::travel;
  int since_turn = 0;  ///< when the activity or the errand began
  std::optional<Errand> errand;
  std::optional<Vec2> last_stop;  ///< of the last errand
  Vec2 contact;                   ///< where an enemy was last seen
  int flee_until_turn = 0;
  /// It stands its ground, whatever the odds, while it is stronger than this.
  std::optional<double> bold_above;
  road::Journey route;  ///< the leader's, and all slots are measured along it
  double pace = 0;      ///< the speed to have at the end of this turn
  int abreast = 1;      ///< how many cars the road has room for, side by side
};
BOOST_DESCRIBE_STRUCT(Gang, (),
                      (members, formation, activity, since_turn, errand, last_stop, contact,
                       flee_until_turn, bold_above, route, pace, abreast))

/// What a gang has to go on when it plans a turn.
struct GangSituation {
  const nav::Atlas& atlas;
  sim::Setting setting;
  std::span<const sim::Car* const> cars;  ///< one for each member
  const sim::View& view;                  ///< what they see between them
  std::uint64_t seed = 0;
  int turn = 0;

  const sim::Car& leader() const { return *cars.front(); }
  Dice dice(std::string_view purpose) const { return {seed, turn, leader().id, purpose}; }
};

/// What a car is worth in a fight. Strengths add up, and the greater sum should win.
double strength_of(const content::Catalogue& catalogue, const sim::Car& car);
/// The same as others judge it, who take its guns to be loaded.
double strength_of(const content::Catalogue& catalogue, const sim::SeenCar& car);
/// How much a car lacks of what a station could give it, from 0 to 1.
double need_of(const content::Catalogue& catalogue, const sim::Car& car, content::Service service);

/// The errand of looking for an enemy at `prey`.
Errand hunt_for(const nav::RoadGraph& graph, Vec2 prey);

/// Drops the members that are out of play. Returns whether that gave the gang a new leader.
/// `cars` has one for each member, or null for one that is gone.
bool drop_fallen(const content::Catalogue& catalogue, std::span<const sim::Car* const> cars,
                 Gang& gang);
/// After a change of map: drops all that refers to the old roads. A gang bound for a station
/// keeps on, if that is still there.
void forget_roads(const nav::Atlas& atlas, Gang& gang);
/// Decides what the gang does next turn, where it goes, and how fast.
void plan(const GangSituation& seen, Gang& gang);
/// One member's move under that plan.
sim::Move drive(const Situation& seen, Navigator& navigator, Gang& gang);

/// How far behind the leader the last of `cars` drives in column.
double column_length_m(std::size_t cars);
/// The leader's speed, or 0 if it has yet to turn round.
double speed_along_route(const nav::RoadGraph& graph, const Gang& gang, const sim::SeenCar& leader);
/// Where member `rank` belongs when the leader is `leader_along_m` along the route.
Pose slot_pose(const nav::Atlas& atlas, const Gang& gang, std::size_t rank, double leader_along_m);

}  // namespace wreckon::ai::gang
