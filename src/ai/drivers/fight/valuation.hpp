#pragma once

#include "features.hpp"
#include "fighter.hpp"
#include "network.hpp"

// What a position is worth, in kills: the lead in strength with which a duel from there is likely
// to end, and a prize for winning it.
namespace wreckon::ai::fight {

/// Roughly what harm changes that worth by, since it moves both the lead and the chance of the
/// prize.
inline constexpr double worth_of_a_kill = 1.5;

/// For wrecking a car, beyond the strength that it loses.
inline constexpr double prize = 0.6;

/// One of the two cars in a position.
struct Party {
  const Fighter& fighter;
  const Hull& hull;
  const Posture& posture;
};

/// A position as the network is told it. Its mirror image has the same features. They name no
/// chassis and no weapon, so they serve for any catalogue.
ValueNetwork::Inputs features_of(const Party& we, const Party& they, bool hidden);

/// What is certain of a position: the lead, and the prize if it is over. The network adds the rest.
double lead_of(const Hull& ours, const Hull& theirs);

double position_worth(const ValueNetwork& network, const Party& we, const Party& they, bool hidden);

}  // namespace wreckon::ai::fight
