#pragma once

#include "match_context.hpp"
#include "wreckon/ai/gang.hpp"

// Who is in the wilderness, and in whose company.
namespace wreckon::game::wild {

using ai::gang::Activity;
using ai::gang::Part;
using ai::gang::Purpose;

/// A gang, and its place in the match. Each active car is in one, if only by itself.
struct Band {
  CarId founder = 0;  ///< its first leader, by whom it is known for good
  ai::gang::Gang gang;
  bool sent = false;         ///< by the director
  bool withdrawing = false;  ///< it leaves the match once no traveller can see it

  Part part() const { return gang.members.front().part; }
};
BOOST_DESCRIBE_STRUCT(Band, (), (founder, gang, sent, withdrawing))

struct Resident {
  CarId car = 0;
  CarId band = 0;
  Part part = Part::pirate;
  int cargo_sold = 0;
  std::optional<Vec2> last_sale;
  int out_turns = 0;  ///< since it was wrecked, or retired
};
BOOST_DESCRIBE_STRUCT(Resident, (), (car, band, part, cargo_sold, last_sale, out_turns))

struct Population {
  std::vector<Resident> residents;  ///< one for each of the world's cars, in the same order
  std::vector<Band> bands;          ///< in order of founder
  std::size_t travellers = 0;       ///< they are the first cars, and are never removed

  /// Its members must be newer than every resident.
  Band& add_gang(ai::gang::Gang gang);
  const Resident& resident(CarId car) const;
  /// Null for a car that is out of play.
  const Band* band_of(CarId car) const;
  Band* band_of(CarId car);

  std::span<sim::Car> travellers_in(const MatchContext& context) const {
    return std::span(context.world.cars).first(travellers);
  }
};
BOOST_DESCRIBE_STRUCT(Population, (), (residents, bands, travellers))

/// The team of a gang's cars: the one that its entry names, or else its role's.
TeamId team_for(const MatchContext& context, const content::Entry& entry, content::Role role);
std::vector<sim::Car*> cars_of(const MatchContext& context, const Band& band);
/// From `point` to the nearest traveller. One that is out of play still sees, and so counts.
double distance_to_travellers(const MatchContext& context, const Population& population,
                              Vec2 point);

/// Drops the fallen from their gangs, and names new leaders.
void drop_fallen(const MatchContext& context, Population& population, sim::Outcome& outcome);
/// Removes old wrecks and withdrawing gangs, where no traveller can see it happen.
void clear_away(const MatchContext& context, Population& population, sim::Outcome& outcome);
/// Has every gang plan its next turn.
void plan_gangs(const MatchContext& context, Population& population);

}  // namespace wreckon::game::wild
