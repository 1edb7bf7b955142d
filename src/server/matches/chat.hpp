#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "fairness/owner.hpp"
#include "fairness/rate_limit.hpp"
#include "fairness/sweeper.hpp"
#include "matches/seating.hpp"

namespace wreckon::server {

/// Says who may speak in a match, and who hears it.
class Chat {
 public:
  /// Who says it. `name` is for a spectator, since a seat has its own.
  struct Speaker {
    Member& member;
    std::string player;
    std::string name;
    Owner owner;
  };

  Chat(int lines_per_minute, std::vector<ChatLine> kept)
      : lines_per_minute_(lines_per_minute), kept_(std::move(kept)) {}

  /// Throws a Refusal if the speaker may not say it now. One who speaks hears chat from then on.
  ChatLine compose(const Speaker& speaker, const protocol::request::Chat& said,
                   const game::Match& match, const Seating& seating, net::Time now);
  static void deliver(const ChatLine& line, const std::vector<Member*>& members,
                      const PendingWritePtr& after);

  /// For players who are away. Only the latest few are kept.
  void keep(const ChatLine& line);
  const std::vector<ChatLine>& kept() const { return kept_; }
  std::vector<std::string_view> kept_for(std::size_t seat) const;

 private:
  void require_within_rate(const std::string& speaker, net::Time now);

  int lines_per_minute_;
  std::unordered_map<std::string, RateLimit> rates_;
  Sweeper sweeper_;
  std::vector<ChatLine> kept_;
};

}  // namespace wreckon::server
