#pragma once

#include "exchange.hpp"
#include "look_ahead/look_ahead.hpp"

namespace wreckon::ai::fight {

enum class Stance { ram, gun_run };

/// Where an candidate leaves a car, and where it would coast to from there.
struct Prospect {
  const Candidate* candidate = nullptr;
  Posture next;
  Posture later;
  double crash_loss = 0;
};

Prospect prospect_of(const sim::Vehicle& vehicle, const Fighter& fighter,
                     const Candidate& candidate, const std::optional<Contact>& crash);

/// Judges, in kills, how a turn might end for two cars.
class Duel {
 public:
  Duel(const Situation& seen, const sim::SeenCar& enemy, Stance stance, double urgency);

  double urgency() const { return urgency_; }
  const Fighter& us() const { return us_; }
  const Fighter& them() const { return them_; }

  /// What a pair of moves is worth to us, if they are made in the `turn` that is 1 or 2.
  double value(const Prospect& we, const Prospect& they, std::span<const Segment> cover,
               int turn) const;

 private:
  /// From a crash after the turn, if both hold their course. Only a grave one counts for much.
  double looming_loss(const Posture& we, const Posture& they) const;
  double next_exchange(const Posture& we, const Posture& they, int turn) const;
  double later_exchanges(const Posture& we, const Posture& they) const;
  double contact_value(const Candidate& ours, const Candidate& theirs, std::size_t slice,
                       int turn) const;

  Stance stance_;
  double urgency_;
  Fighter us_;
  Fighter them_;
  double caution_;  ///< what harm to us counts for, beside harm to them
};

}  // namespace wreckon::ai::fight
