#pragma once

#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "machine.hpp"

namespace wreckon::simulation {

using Json = nlohmann::json;

/// Knows what is on the disk, and what every client has been told. So it can say what may be told.
class Oracle {
 public:
  /// A match as the disk has it.
  struct Stored {
    server::SavedMatch saved;  ///< with the orders of its notes
    game::Match match;
  };

  struct Created {
    std::string creator;
    std::string invitation;
  };

  /// With no `store`, nothing is promised to be durable.
  Oracle(Timeline& timeline, const Content& content, store::SimulatedStore* store,
         std::deque<Machine>& machines)
      : timeline_(timeline), content_(content), store_(store), machines_(machines) {}

  bool has_disk() const { return store_ != nullptr; }
  const std::map<std::string, Created>& matches() const { return matches_; }
  /// Null if it is not there.
  const Stored* read(const std::string& match);

  void on_welcome(const std::string& player, const std::string& token) {
    secrets_[token] = {player};
  }
  void on_created(const std::string& match, const Created& created);
  /// The player has been told that they have a seat. `setup` is empty unless by quick play.
  void on_seated(const std::string& match, const std::string& player, const std::string& setup);
  /// A seat that a player takes back by its match's id is not one that quick play gave twice.
  void on_join_asked(const std::string& match, const std::string& player);
  /// The operator has been told that it is done.
  void on_revoked(const std::string& player) { revoked_.insert(player); }
  /// The operator has asked for it, and may never hear.
  void on_removing(const std::string& player) { removing_.insert(player); }
  bool is_revoked(const std::string& player) const { return revoked_.contains(player); }
  bool may_be_removed(const std::string& player) const { return removing_.contains(player); }

  void check_no_secret(std::string_view message, const std::string& player);
  void check_state(const std::string& match, int turn, const Json& state);
  /// `order` is the number that the order carried. A later order for the car may have replaced it.
  void check_ack(const std::string& match, int turn, CarId car, int order);
  void check_turn(const std::string& match, const std::string& seat, const Json& turn);
  void check_resigned(const std::string& match, const std::string& player);
  void check_is_gone(const std::string& match);

  /// After a quiet time with nothing broken: notes each match's turn, and then checks the matches.
  void note_turns();
  void check_matches();

  /// An order's `steer` tells which one it is.
  static double steer_of(int order) { return order / 100'000.0; }

 private:
  /// Reads the disk only if what was last read does not pass.
  template <class Test>
  bool is_durable(const std::string& match, Test test);
  /// Whether its node knows that the player is done with it, though the disk may not yet.
  bool is_over_for(const std::string& player, const std::string& match) const;
  void check_fog(const Json& state);
  void check_goes_on(const std::string& id, const Stored& stored);
  void check_not_abandoned_early(const std::string& id, const Stored& stored);

  Timeline& timeline_;
  const Content& content_;
  store::SimulatedStore* store_;
  std::deque<Machine>& machines_;
  std::map<std::string, Created> matches_;
  std::map<std::string, Stored> last_read_;
  std::map<std::string, std::set<std::string>> secrets_;  ///< and the players who may be told each
  std::map<std::string, std::set<std::string>> seats_known_;        ///< the matches, by player
  std::set<std::pair<std::string, std::string>> seats_taken_back_;  ///< match and player
  std::map<std::tuple<std::string, std::string, int>, Json> tracks_;
  std::map<std::string, int> noted_turns_;
  std::set<std::string> revoked_;
  std::set<std::string> removing_;
};

}  // namespace wreckon::simulation
