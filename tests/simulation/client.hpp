#pragma once

#include <list>

#include "link.hpp"

namespace wreckon::simulation {

/// One person, who plays, and now and then does anything else that a client can.
class Client {
 public:
  Client(Timeline& timeline, Oracle& oracle, std::deque<Machine>& machines, std::string name,
         const server::net::Peer& address);

  void act();
  const std::string& player() const { return player_; }
  /// Its connections that are open, the latest last.
  const std::list<Link>& links() const { return links_; }
  void hang_up() { links_.clear(); }

 private:
  void connect(Machine& machine);
  void join_again(Link& link);
  void play(Link& link);
  void socialise(Link& link);
  void find_match(Link& link);
  void misbehave(Link& link);
  void order(Link& link, int turn);
  Json wish();
  Json quick_play();
  Json entry(const char* type);

  void on_reply(Link& link, const Json& request, const Json& reply);
  void on_refusal(const std::string& player, const Json& request, const std::string& code);

  Timeline& timeline_;
  Oracle& oracle_;
  std::deque<Machine>& machines_;
  std::string name_;
  server::net::Peer address_;
  std::list<Link> links_;
  int connections_ = 0;
  int orders_ = 0;

  std::string player_;
  std::string token_;
  std::string last_joined_;
  std::map<std::string, std::string> last_created_;  ///< by each guest that it has been
  int creates_unanswered_ = 0;
  /// Where it was sent, and what to ask there.
  std::optional<std::pair<std::string, Json>> redirect_;
};

}  // namespace wreckon::simulation
