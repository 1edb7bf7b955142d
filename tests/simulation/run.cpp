#include "run.hpp"

#include "admin/actions.hpp"
#include "matches/reloads.hpp"

namespace wreckon::simulation {

using Fault = store::SimulatedStore::Fault;

namespace {

constexpr int fleet_size = 3;
constexpr int most_connections_per_address = 4;
constexpr Duration time_to_settle = 3200ms;
constexpr Duration time_for_a_turn = 1400ms;

store::SimulatedStore::Loop disk_loop(Timeline*& current) {
  return {[&current] { return current != nullptr ? current->now() : Timeline::start; },
          [&current](Time time, Task task) {
            const Duration delay = current->up_to(current->chance(10) ? 40ms : 2ms);
            current->at(time + delay, std::move(task));
          }};
}

}  // namespace

Shared::Shared() : single(disk_loop(timeline), false), fleet(disk_loop(timeline), true) {}

Run::Run(Shared& shared, std::uint64_t seed, bool is_traced)
    : shared_(shared),
      timeline_(seed, is_traced),
      store_(timeline_.chance(8)    ? nullptr
             : timeline_.chance(35) ? &shared.fleet
                                    : &shared.single),
      settings_(choose_settings()),
      oracle_(timeline_, shared.content, store_, machines_),
      busy_until_(timeline_.now() + 1s + timeline_.up_to(2s)) {
  shared.timeline = &timeline_;
  for (int i = 0; i < (settings_.journal.is_fleet() ? fleet_size : 1); ++i) {
    machines_.emplace_back(timeline_, shared.content, settings_, store_,
                           fmt::format("node{}:1", i));
  }
  const std::vector<const char*> addresses{"192.0.2.1", "192.0.2.1", "2001:db8::1", "127.0.0.1"};
  for (std::size_t i = 0, count = 2 + timeline_.below(3); i < count; ++i) {
    const server::net::Peer address = *server::net::Peer::parse(addresses[i]);
    clients_.emplace_back(timeline_, oracle_, machines_, std::string(1, 'a' + i), address);
    owners_.push_back(server::owner_of_address(address));
  }
}

Run::~Run() {
  clients_.clear();
  machines_.clear();
  if (store_ != nullptr) store_->clear();
  shared_.timeline = nullptr;
}

server::Settings Run::choose_settings() {
  server::Settings settings;
  settings.threads = timeline_.one_of({1, 2, 3});
  if (store_ == &shared_.fleet) settings.journal.postgres = "simulated";
  if (store_ == &shared_.single) settings.journal.folder = "simulated";
  settings.limits.line_bytes = 4096;
  settings.limits.queue_bytes = 32 << 10;
  settings.limits.requests_per_s = timeline_.one_of({10, 1000, 1000});
  settings.limits.connections_per_address = most_connections_per_address;
  settings.limits.matches_per_owner = 3;
  settings.limits.least_pace_ms = timeline_.one_of({0, 0, 50});
  settings.time_outs.abandoned_ms = timeline_.one_of({400, 600'000});
  settings.time_outs.finished_ms = timeline_.one_of({50, 1000});
  settings.time_outs.vanished_ms = timeline_.one_of({150, 150, 30'000});
  return settings;
}

std::string Run::play() {
  for (Machine& machine : machines_) machine.start();
  for (Client& client : clients_) keep_acting(client);
  if (timeline_.chance(50)) keep_backend_acting();
  if (timeline_.chance(85)) keep_breaking();
  run_until(busy_until_);
  run_until(std::max(busy_until_, sound_since_) + time_to_settle);
  oracle_.note_turns();
  backend_.note_finished();
  for (int half = 0; half < 2; ++half) {
    for (Machine& machine : machines_) backend_.catch_up(machine);
    run_until(timeline_.now() + time_for_a_turn / 2);
  }
  backend_.check_nothing_is_missing();
  oracle_.check_matches();
  check_connections();
  check_waiting_rooms();
  for (Client& client : clients_) client.hang_up();
  run_until(timeline_.now() + 300ms);
  check_nothing_is_held();
  for (Machine& machine : machines_) machine.kill();
  return timeline_.finding();
}

void Run::run_until(Time end) {
  constexpr int most_steps = 1'000'000;
  timeline_.at(end, [] {});
  for (int steps = 0; timeline_.finding().empty() && timeline_.step(end); ++steps) {
    check_step();
    timeline_.require(steps < most_steps, "a server spins");
  }
}

void Run::keep_acting(Client& client) {
  timeline_.after(timeline_.up_to(timeline_.one_of({5ms, 60ms, 250ms})), [this, &client] {
    if (timeline_.now() > busy_until_) return;
    client.act();
    keep_acting(client);
  });
}

void Run::keep_backend_acting() {
  timeline_.after(timeline_.up_to(300ms), [this] {
    if (timeline_.now() > busy_until_) return;
    Machine& machine = machines_[timeline_.below(machines_.size())];
    if (machine.is_up()) backend_.act(machine, clients_[timeline_.below(clients_.size())].player());
    keep_backend_acting();
  });
}

void Run::keep_breaking() {
  timeline_.after(timeline_.up_to(900ms), [this] {
    if (timeline_.now() > busy_until_) return;
    Machine& machine = machines_[timeline_.below(machines_.size())];
    const auto mishap = timeline_.one_of(
        {&Run::break_disk, &Run::break_disk, &Run::restart, &Run::act_as_operator, &Run::save_map});
    if (machine.is_up()) (this->*mishap)(machine);
    keep_breaking();
  });
}

void Run::break_disk(Machine& machine) {
  const Fault fault =
      settings_.journal.is_fleet()
          ? timeline_.one_of({Fault::stalled, Fault::disk_full, Fault::cut_off, Fault::answer_lost})
          : timeline_.one_of({Fault::stalled, Fault::disk_full, Fault::disk_full});
  const Time end = timeline_.now() + timeline_.up_to(timeline_.one_of({100ms, 600ms, 3500ms}));
  timeline_.trace("{} has disk fault {}", machine.address(), static_cast<int>(fault));
  machine.set_fault(fault);
  sound_since_ = std::max(sound_since_, end);
  timeline_.at(end, [this, &machine] {
    timeline_.trace("{} has no disk fault", machine.address());
    machine.set_fault(Fault::none);
  });
}

void Run::restart(Machine& machine) {
  timeline_.chance(50) ? machine.kill() : machine.stop();
  if (!settings_.journal.is_fleet() && timeline_.chance(10)) machine.shift_date(100 * 24h);
  const Time end = timeline_.now() + timeline_.up_to(timeline_.one_of({50ms, 500ms}));
  sound_since_ = std::max(sound_since_, end);
  timeline_.at(end, [&machine] { machine.start(); });
}

void Run::act_as_operator(Machine& machine) {
  const std::string player = clients_[timeline_.below(clients_.size())].player();
  const std::string action = timeline_.one_of({"/kick", "/revoke", "/end", "/rebalance", "/list"});
  Json arguments = Json::object();
  if (action == "/kick" || action == "/revoke") {
    arguments[action == "/kick" ? "player" : "account"] = player;
    oracle_.on_removing(player);
  } else if (action == "/end") {
    const bool ends_one = !oracle_.matches().empty() && timeline_.chance(70);
    arguments =
        ends_one ? Json{{"match", oracle_.matches().begin()->first}} : Json{{"owner", owners_[0]}};
  }
  timeline_.trace("the operator asks {} for {} {}", machine.address(), action, arguments.dump());
  server::do_admin_action(machine.services(), action, arguments.dump(),
                          [this, action, player](const server::net::HttpResponse& answer) {
                            timeline_.trace("the operator is told {:.200}", answer.body);
                            if (action == "/revoke" && answer.status == 200)
                              oracle_.on_revoked(player);
                          });
}

void Run::save_map(Machine& machine) {
  const auto& saves = shared_.content.saves;
  timeline_.trace("a map is saved on {}", machine.address());
  server::follow_saves(machine.services()).loaded(saves[timeline_.below(saves.size())]);
}

void Run::check_step() {
  // A connection's own limit, what may wait for the journal, and one more message.
  constexpr std::int64_t most_queued_bytes = most_connections_per_address * ((32 + 64) << 10);
  for (const Client& client : clients_) {
    for (const Link& link : client.links()) link.check_progress(sound_since_);
  }
  for (Machine& machine : machines_) {
    if (!machine.is_up()) continue;
    const server::Usage usage = machine.held_by(owners_.front());
    timeline_.require(usage.queued_bytes <= most_queued_bytes,
                      "{} bytes are queued for one address", usage.queued_bytes);
    // One that is being stored counts twice. In a fleet, several nodes may admit one at once.
    timeline_.require(
        settings_.journal.is_fleet() || usage.matches <= 2 * settings_.limits.matches_per_owner,
        "one address has {} matches", usage.matches);
  }
}

void Run::check_connections() {
  std::set<std::string> connected;
  for (const Client& client : clients_) {
    for (const Link& link : client.links()) {
      if (!link.is_open() || link.player().empty()) continue;
      timeline_.require(connected.insert(link.player()).second, "{} has two connections",
                        link.player());
      timeline_.require(!oracle_.is_revoked(link.player()), "{} was revoked, and is connected",
                        link.player());
    }
  }
}

void Run::check_waiting_rooms() {
  const bool has_time_passed = settings_.time_outs.vanished_ms * 1ms < time_to_settle;
  std::set<std::pair<std::string, std::string>> present;
  for (const Client& client : clients_) {
    for (const Link& link : client.links()) {
      if (link.is_open()) present.emplace(link.match(), link.player());
    }
  }
  for (const auto& [id, created] : oracle_.matches()) {
    const Oracle::Stored* const stored = oracle_.read(id);
    if (!has_time_passed || stored == nullptr || stored->match.phase() != game::Phase::waiting)
      continue;
    const server::Header& header = stored->saved.header;
    timeline_.require(!header.is_quick_play(), "stalled: quick play has not started {}", id);
    for (const server::SeatHolder& seat : stored->saved.seats) {
      timeline_.require(
          header.is_slow() || !seat.is_playing() || present.contains({id, seat.player}),
          "{} has vanished, and keeps a seat in {}", seat.player, id);
    }
  }
}

void Run::check_nothing_is_held() {
  for (Machine& machine : machines_) {
    if (!machine.is_up()) continue;
    server::Services& services = machine.services();
    timeline_.require(services.connections.total() == 0, "a connection outlived its client");
    for (const server::Owner& owner : owners_) {
      const auto rows = services.directory.named(owner);
      const server::Usage usage = machine.held_by(owner);
      timeline_.require(usage.queued_bytes == 0 && usage.matches <= std::ssize(rows) &&
                            (usage.match_bytes == 0 || !rows.empty()),
                        "{} is charged for what it does not hold", owner);
    }
  }
}

}  // namespace wreckon::simulation
