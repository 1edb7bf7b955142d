#pragma once

#include "population.hpp"

// The director sends waves of pirates at the travellers, and paces them.
namespace wreckon::game::wild {

// clang-format off
BOOST_DEFINE_ENUM_CLASS(Tide,
    resting,  // before a wave
    rising,   // gang follows gang, each larger, until the travellers are nearly overwhelmed
    ebbing)   // no more come, and those that came fight it out
// clang-format on

struct Director {
  int waves = 0;
  sim::Car pirate;  ///< every car sent is a copy of this
  int wave = 0;     ///< the latest to begin, from 1
  Tide tide = Tide::resting;
  int since_turn = 0;           ///< when the tide turned, or the latest gang was due
  int gangs_due = 0;            ///< so far in this wave
  double condition_before = 0;  ///< the travellers' mean, when this wave began
  double weakest_side_before = 0;

  bool outlasted() const { return waves > 0 && wave >= waves && tide == Tide::resting; }
};
BOOST_DESCRIBE_STRUCT(Director, (),
                      (waves, pirate, wave, tide, since_turn, gangs_due, condition_before,
                       weakest_side_before))

/// A map with neither waves nor a destination gets the default waves, so that it can be won.
int wave_count(const content::Map& map);
/// The most turns that the map's waves can take.
int longest_waves_turns(const content::Map& map);

/// Why a match could not build the car of the map's waves, if it could not.
std::optional<std::string> objection_to_waves(const content::Map& map,
                                              const content::Catalogue& catalogue,
                                              const Setup& setup);

/// Takes the map's waves. Throws a Refusal ("bad_loadout") if their car cannot be built.
void load_waves(const MatchContext& context, Director& director, const Population& population);
void run_waves(const MatchContext& context, Director& director, Population& population,
               sim::Outcome& outcome);

}  // namespace wreckon::game::wild
