#pragma once

#include "duel.hpp"
#include "teamwork.hpp"

namespace wreckon::ai::fight {

/// Describes to the team's network where a move leaves the driver among team-mates and enemies. The
/// network says what that adds to the move's worth in the duel.
class TeamPosition {
 public:
  TeamPosition(const Situation& seen, const Team& team, const Duel& duel);

  TeamNetwork::Inputs features_at(const Posture& own) const;

 private:
  /// Another car, where it ends the turn if it holds its course.
  struct Neighbour {
    Fighter fighter;
    Posture posture;
    double openness = 1;  ///< less while a wall hides it from the driver

    Party party() const { return {fighter, fighter.hull, posture}; }
    Vec2 centre() const { return posture.body.centre; }
  };
  struct Enemy : Neighbour {
    double distraction = 0;  ///< the chance that it attacks a team-mate
    double fire_taken = 0;   ///< from team-mates
    double fire_dealt = 0;   ///< to the team-mate that can least take it
    double nearest_mate_m = infinity;
  };
  using Features = FeatureWriter<TeamNetwork>;

  Neighbour neighbour(const Fighter& fighter) const;
  void add_target(Features& features, const Party& we) const;
  void add_enemies(Features& features, const Party& we) const;
  void add_mates(Features& features, const Party& we) const;
  void add_shots(Features& features, const Party& we) const;

  const Situation& seen_;
  const Fighter& us_;
  boost::container::static_vector<Neighbour, most_neighbours> mates_;
  /// The target is the first.
  boost::container::static_vector<Enemy, 1 + most_neighbours> enemies_;
};

}  // namespace wreckon::ai::fight
