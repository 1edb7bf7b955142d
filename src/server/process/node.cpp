#include "process/node.hpp"

#include "matches/adoption.hpp"
#include "matches/commands.hpp"
#include "matches/reloads.hpp"
#include "sessions/requests.hpp"
#include "status/log.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {

using protocol::message::Notice;

namespace {

void notify_everyone(Worker& worker, const Notice& notice) {
  const std::string text = protocol::write_message(notice);
  worker.for_each_client([&](Member& client) { client.notify(text); });
}

}  // namespace

Node::Node(const Settings& settings, store::Journal& journal, System& system, net::Loop& loader,
           std::span<net::Loop* const> worker_loops)
    : services_(settings, journal, system, loader) {
  for (net::Loop* loop : worker_loops) services_.workers.emplace_back(services_, *loop);
}

void Node::start(const Library& library, const Website& website, net::Task on_report) {
  services_.library = &library;
  services_.website = &website;
  store::Events events = journal_events();
  events.reported = std::move(on_report);
  services_.journal.start(services_.address, std::move(events));
  services_.health.start();
}

store::Events Node::journal_events() {
  store::Events events;
  events.adopted = [this](store::AdoptedMatch match) {
    services_.loader.post([this, stored = std::move(match)] { adopt_match(services_, stored); });
  };
  events.lost = [this](const store::Lease& lease) {
    services_.loader.post([this, lease] { lose_match(services_, lease); });
  };
  events.set_aside = [this](const std::string& match, const std::string& state) {
    return result_when_set_aside(match, state, services_.system);
  };
  events.paused = [this](const std::string& why) { pause(why); };
  events.resumed = [this] { resume(); };
  events.committed = [this](double seconds, std::size_t bytes) {
    services_.metrics.committed(Metrics::Seconds(seconds), bytes);
  };
  events.received = [this](const store::Lease& lease, const store::Message& message) {
    receive(lease, message);
  };
  events.heard = [this](const std::string& body) { hear(body); };
  events.displaced = [this](const std::string& player) { services_.players.displace(player); };
  events.fenced = [this] {
    services_.on_every_worker([](Worker& worker) {
      const Notice notice{"moved", "this server lost touch with its fleet; connect again", 0};
      worker.for_each_client([&](Member& client) { client.dismiss(notice); });
    });
  };
  return events;
}

bool Node::accept(net::Descriptor descriptor, const net::Peer& peer,
                  net::ConnectionOptions options) {
  const auto verdict = services_.connections.arrive(peer);
  if (verdict == ConnectionCounts::Verdict::drop) {
    services_.connections.depart(peer);
    services_.metrics.dropped("too_many_connections");
    return false;
  }
  options.has_proxy_header = options.has_proxy_header && services_.proxies.contains(peer);
  Worker& worker = services_.workers[accepted_++ % services_.workers.size()];
  worker.loop().post(
      [this, &worker, arrival = Session::Arrival{descriptor, peer, options, verdict}] {
        Session::accept(services_, worker, handle, arrival);
      });
  return true;
}

void Node::pause(const std::string& why) {
  log::error("matches are paused: {}", why);
  paused_at_ = services_.loader.now();
  services_.health.pause(why);
  services_.on_every_worker([why](Worker& worker) {
    notify_everyone(worker, {"paused", why});
    worker.for_each_room(&Room::on_paused);
  });
}

void Node::resume() {
  log::info("matches go on");
  services_.health.resume();
  services_.on_every_worker([pause = services_.loader.now() - paused_at_](Worker& worker) {
    notify_everyone(worker, {"resumed", "matches go on, and the pause has cost no turn any time"});
    worker.for_each_room([pause](Room& room) { room.on_resumed(pause); });
  });
}

// A later release may send what this one cannot read. A match's message then waits for that one.
void Node::receive(const store::Lease& lease, const store::Message& message) {
  services_.loader.post([this, lease, message] {
    command_match(services_, lease.match, decode<MatchCommand>(message.body),
                  [this, lease, id = message.id](bool is_durable) {
                    if (is_durable) services_.journal.acknowledge(lease, id);
                  });
  });
}

void Node::hear(const std::string& body) {
  try {
    const auto message = decode<NodeMessage>(body);
    if (const auto* kick = std::get_if<KickPlayer>(&message)) {
      services_.players.kick(kick->player);
      // The fleet may not yet know of a seat that the player has only just taken.
      command_own_matches(services_, kick->player, *kick, [](std::size_t /*count*/) {});
    }
    if (const auto* save = std::get_if<FileSaved>(&message)) apply_save(services_, *save);
    if (const auto* save = std::get_if<ScriptSaved>(&message)) apply_save(services_, *save);
    if (const auto* reply = std::get_if<Reply>(&message)) {
      services_.loader.post([this, reply = *reply] { services_.questions.close(reply); });
    }
  } catch (const std::exception& error) {
    log::error("another node's message cannot be read: {}", error.what());
  }
}

void Node::stop_playing() {
  services_.health.stop();
  services_.on_every_worker([](Worker& worker) { worker.for_each_room(&Room::write_orders_now); });
}

void Node::dismiss_everyone(const std::optional<store::Address>& successor) {
  constexpr int reconnect_after_ms = 2000;
  Notice farewell{"shutdown", "the server is shutting down", reconnect_after_ms};
  if (successor) farewell.message += "; your match goes on at " + successor->tcp;
  services_.on_every_worker([farewell](Worker& worker) { worker.shut_down(farewell); });
}

}  // namespace wreckon::server
