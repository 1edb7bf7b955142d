#include "client.hpp"

namespace wreckon::simulation {
namespace {

constexpr int day_ms = 86'400'000;

Json plain(const char* type) { return {{"type", type}}; }

}  // namespace

Client::Client(Timeline& timeline, Oracle& oracle, std::deque<Machine>& machines, std::string name,
               const server::net::Peer& address)
    : timeline_(timeline),
      oracle_(oracle),
      machines_(machines),
      name_(std::move(name)),
      address_(address) {}

void Client::act() {
  std::erase_if(links_, [](const Link& link) { return !link.is_open(); });
  if (auto redirect = std::exchange(redirect_, std::nullopt)) {
    connect(*std::ranges::find(machines_, redirect->first, &Machine::address));
    if (links_.empty() || !links_.back().can_send()) return;
    const Json& request = redirect->second;
    if (request["type"] == "join") oracle_.on_join_asked(request["match"], player_);
    return links_.back().ask(request);
  }
  // A second connection should close the first.
  const bool connects_again = !token_.empty() && timeline_.chance(2);
  if (links_.empty() || !links_.back().can_send() || connects_again) {
    return connect(machines_[timeline_.below(machines_.size())]);
  }
  Link& link = links_.back();
  if (timeline_.chance(15)) return misbehave(link);
  if (link.is_in_match() && timeline_.chance(20)) return socialise(link);
  link.is_in_match() && !link.is_in_phase("finished") ? play(link) : find_match(link);
}

void Client::connect(Machine& machine) {
  const std::shared_ptr<Pipe> pipe = machine.connect(address_);
  if (!pipe) return;
  const std::string name = fmt::format("{}{}", name_, ++connections_);
  timeline_.trace("{} connects to {}", name, machine.address());
  Link& link =
      links_.emplace_back(timeline_, oracle_, name, pipe, std::bind_front(&Client::on_reply, this));
  Json hello{{"type", "hello"}, {"name", name_}};
  if (timeline_.chance(50)) hello["pushes"] = Json::array({"chat", "awaited"});
  if (!token_.empty()) hello["token"] = token_;
  hello["is_revoked"] = oracle_.is_revoked(player_);  // for `on_reply`; the server ignores it
  link.ask(hello);
  if (!last_joined_.empty() && timeline_.chance(60)) join_again(link);
}

void Client::join_again(Link& link) {
  oracle_.on_join_asked(last_joined_, player_);
  link.ask({{"type", "join"}, {"match", last_joined_}});
}

void Client::play(Link& link) {
  if (link.is_seated() && link.is_in_phase("running") && timeline_.chance(75)) {
    order(link, link.turn());
    if (timeline_.chance(20)) link.ask(plain(timeline_.one_of({"sync", "ping"})));
    if (timeline_.chance(4)) timeline_.after(timeline_.up_to(2ms), [this] { hang_up(); });
    return;
  }
  if (link.is_in_phase("waiting") && timeline_.chance(25)) return link.ask(plain("start"));
  if (timeline_.chance(20)) return link.ask({{"type", "preview"}, {"move", {{"throttle", 1}}}});
  link.ask(plain(timeline_.one_of({"sync", "ping", "ping", "list", "map", "leave", "step_out"})));
}

void Client::socialise(Link& link) {
  const std::vector<Task> ways{
      [&] {
        link.ask({{"type", "chat"}, {"text", "hi"}, {"to", timeline_.one_of({"all", "team"})}});
      },
      [&] { link.ask(plain(timeline_.one_of({"matches", "missed", "resign"}))); },
      [&] { link.ask({{"type", "preview"}, {"moves", {{{"throttle", 1}}, {{"steer", 1}}}}}); },
      [&] { link.ask(plain(timeline_.one_of({"pause", "step", "step", "resume"}))); },
      [&] {
        link.ask({{"type", "join"},
                  {"match", link.match()},
                  {"name", "picked"},
                  {"team", timeline_.one_of({"1", "2"})}});
      },
      [&] {
        link.ask(plain(timeline_.one_of({"step_out", "leave"})));
        link.ask(plain("matches"));
      },
      [&] {
        if (!oracle_.has_disk()) return;  // as for `once`
        ++creates_unanswered_;
        link.ask(plain("rematch"));
        if (timeline_.chance(70)) link.ask({{"type", "join"}, {"match", "last"}});
      }};
  ways[timeline_.below(ways.size())]();
}

void Client::order(Link& link, int turn) {
  link.ask({{"type", "orders"},
            {"turn", turn},
            {"move", {{"steer", Oracle::steer_of(++orders_)}, {"throttle", 0.3}}}});
}

void Client::find_match(Link& link) {
  if (link.player().empty()) return timeline_.chance(30) ? link.hang_up() : link.ask(plain("ping"));
  if (timeline_.chance(20)) return link.ask(quick_play());
  if (!last_joined_.empty() && timeline_.chance(20)) {
    join_again(link);
    return link.ask(plain("missed"));
  }
  if (!oracle_.matches().empty() && timeline_.chance(65)) {
    return link.ask(entry(timeline_.one_of({"join", "join", "join", "watch", "list"})));
  }
  ++creates_unanswered_;
  link.ask(wish());
  if (timeline_.chance(70)) link.ask({{"type", "join"}, {"match", "last"}});
  if (timeline_.chance(20)) link.ask(plain("start"));
}

Json Client::wish() {
  const int players = timeline_.one_of({0, 1, 1, 2, 2, 2, 3});
  Json wish{{"type", "create"},
            {"map", "square"},
            {"cars", std::max(players, 2)},
            {"players", players},
            {"driver", "rookie"},
            {"armed", false},
            {"turns", timeline_.one_of({2, 4, 8})},
            {"deadline_ms", timeline_.one_of({0, 200, 900, day_ms, day_ms})},
            {"pace_ms", timeline_.one_of({50, 300})},
            {"private", timeline_.chance(15)}};
  if (timeline_.chance(30)) wish["teams"] = 2;
  if (players == 0 && timeline_.chance(30)) wish["paused"] = true;
  if (timeline_.chance(4)) wish.update({{"map", "roads"}, {"mode", "wilderness"}, {"turns", 2}});
  // With no disk, a closed match is forgotten, and its id could come again.
  if (timeline_.chance(10) && oracle_.has_disk()) wish["once"] = std::to_string(timeline_.below(2));
  return wish;
}

Json Client::quick_play() {
  Json asked{{"type", "quick_play"}, {"setup", timeline_.one_of({"fast", "fast", "slow"})}};
  if (timeline_.chance(15)) asked["loadout"] = {{"chassis", timeline_.one_of({"heavy", "none"})}};
  return asked;
}

Json Client::entry(const char* type) {
  const auto& [id, created] =
      *std::next(oracle_.matches().begin(), timeline_.below(oracle_.matches().size()));
  // A seat taken by id, whose snapshot was lost, would look like a second one from quick play.
  Json entry{{"type", created.creator == server::quick_play_creator ? "watch" : type},
             {"match", id}};
  if (!created.invitation.empty() && timeline_.chance(70)) entry["invite"] = created.invitation;
  if (entry["type"] == "join" && timeline_.chance(10)) entry["loadout"] = {{"chassis", "heavy"}};
  return entry;
}

void Client::misbehave(Link& link) {
  const std::vector<Task> ways{
      [&] { link.hang_up(); },
      [&] { link.finish_sending(); },
      [&] { link.stop_reading_for(timeline_.up_to(500ms)); },
      [&] {
        link.send_garbage(timeline_.one_of<std::string>({"{", "[]", std::string(5000, 'x')}));
      },
      [&] {
        link.ask(oracle_.matches().empty() ? plain("list")
                                           : entry(timeline_.one_of({"join", "watch"})));
      },
      [&] { link.ask(plain(timeline_.one_of({"start", "leave", "sync"}))); },
      [&] {
        for (int ahead = 0; ahead < 4; ++ahead) order(link, link.turn() + ahead);
      },
      [&] {
        order(link, link.turn());
        const int count = timeline_.chance(5) ? 150 : 5;
        for (int i = 0; i < count; ++i) link.ask(plain("sync"));
      },
      [&] {
        if (timeline_.chance(80)) return;
        for (int i = 0; i < 80; ++i) order(link, link.turn());
      }};
  ways[timeline_.below(ways.size())]();
}

void Client::on_reply(Link& link, const Json& request, const Json& reply) {
  const Json& type = reply["type"];
  const bool creates = request["type"] == "create" || request["type"] == "rematch";
  if (creates && reply.value("code", "") != "unavailable") --creates_unanswered_;
  if (type == "welcome") {
    timeline_.require(request["is_revoked"] == false || !request.contains("token"),
                      "{} was revoked, and is welcomed", player_);
    oracle_.on_welcome(reply["player"], reply["token"]);
    player_ = reply["player"];
    token_ = reply["token"];
  } else if (type == "created") {
    // A repeat may name an older match than the one that a new connection takes for the last.
    // So may a reply that comes late, on a connection that has been replaced.
    const bool is_last =
        request["type"] == "create" && !request.contains("once") && &link == &links_.back();
    last_created_[link.player()] = is_last ? reply["match"] : "";
    oracle_.on_created(reply["match"], {link.player(), reply.value("invite", "")});
  } else if (type == "snapshot" && link.is_seated()) {
    last_joined_ = reply["match"];
  } else if (type == "redirect") {
    redirect_.emplace(reply["address"], request);
  } else if (type == "error") {
    if (&link == &links_.back()) on_refusal(link.player(), request, reply["code"]);
  }
}

void Client::on_refusal(const std::string& player, const Json& request, const std::string& code) {
  if (code == "bad_token") {
    timeline_.require(
        !oracle_.has_disk() || oracle_.may_be_removed(player_) || request["token"] != token_,
        "not durable: {}'s token", player_);
    if (request["token"] == token_) token_.clear();
  } else if (code == "unknown_match" && request.contains("match")) {
    if (request["match"] != "last") return oracle_.check_is_gone(request["match"]);
    const std::string& last = last_created_[player];
    if (creates_unanswered_ == 0 && !last.empty()) oracle_.check_is_gone(last);
  }
}

}  // namespace wreckon::simulation
