#pragma once

#include "look_ahead/look_ahead.hpp"
#include "valuation.hpp"

namespace wreckon::ai::fight {

/// A candidate, and where it leaves the car.
struct Prospect {
  const Candidate* candidate = nullptr;
  Posture posture;
};

Prospect prospect_of(const Situation& seen, const sim::Vehicle& vehicle,
                     const Candidate& candidate);

/// The walls, standing cars and smoke that could block a line of fire within `area`.
std::vector<Segment> cover_in(const LookAhead& look, CarId enemy, const Box& area);

/// Judges, in kills, how this turn might end for the driver's car and one enemy.
class Duel {
 public:
  Duel(const Situation& seen, const sim::SeenCar& enemy, const content::FightWeights& weights,
       const ValueNetwork& network);

  /// As they will be after this turn's shots.
  const Fighter& us() const { return us_; }
  const Fighter& them() const { return them_; }
  /// The same, where they are now.
  Party we_now() const { return {us_, us_.hull, our_start_}; }
  Party they_now() const { return {them_, them_.hull, their_start_}; }
  bool hidden_now() const { return hidden_now_; }

  /// What our shots in this turn lose because `move` shakes the car.
  double unsteadiness(sim::Move move) const;

  struct Outcome {
    double worth = 0;
    bool collides = false;
  };
  Outcome after(const Prospect& we, const Prospect& they, std::span<const Segment> cover) const;

 private:
  double after_collision(const Prospect& we, const Prospect& they, const Touch& touch) const;
  double pressing(const Posture& we, const Posture& they) const;
  double worth_to_driver(const Party& we, const Party& they, bool hidden) const;

  const Situation& seen_;
  const content::FightWeights& weights_;
  const ValueNetwork& network_;
  Fighter us_;
  Fighter them_;
  Posture our_start_;
  Posture their_start_;
  bool hidden_now_ = false;
  double shot_kills_ = 0;  ///< what our shots in this turn can expect, if the car does not steer
};

}  // namespace wreckon::ai::fight
