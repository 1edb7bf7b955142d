#include "matches/room.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/fault_report.hpp"
#include "status/log.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {

using game::Phase;
using std::chrono::milliseconds;

/// One call of LiveMatch::publish.
struct Room::Publishing {
  LiveMatch::Occasion occasion;
  LiveMatch::Publication result;
  FaultReport if_it_fails;
  net::Time due;
  bool writes_checkpoint = false;
};

Room::Room(MatchServices& services, net::Loop& loop, Scheduler& scheduler, Observer& observer,
           RestoredMatch restored)
    : services_(services),
      loop_(loop),
      observer_(observer),
      lease_(std::move(restored.lease)),
      header_(std::move(restored.header)),
      live_(std::move(restored.live)),
      seating_(std::move(restored.seating)),
      clock_(header_, services.settings.limits.least_pace_ms),
      expiry_(services.settings, header_, loop.now()),
      writer_(services, loop, lease_, [this] { plan(); }),
      charge_(std::move(restored.charge)),
      actor_(scheduler, header_.owner, [this] { step(); }),
      timer_(loop.make_timer([this] { actor_.wake(); })) {
  constexpr std::chrono::microseconds usual_cost_of_a_car{30};
  actor_.expect_cost(usual_cost_of_a_car * match().world().cars.size());
  for (game::PlayerOrders& orders : restored.orders) book_.accept(std::move(orders));
  account_for_change();
  const net::Time now = loop.now();
  const bool is_known = clock_.restore(restored.clock, now, services.system.unix_time_us());
  if (phase_ == Phase::running && !is_known && !restored.is_new) writer_.require_checkpoint();
  is_paused_ = !services.health.is_ready();
  if (!restored.is_new) allow_for_return();
  plan();
}

Room::~Room() = default;

// ---- Requests

bool Room::is_busy_for(const Member& member) const {
  return is_busy() || (member.seat && phase_ == Phase::running && !is_paused_ &&
                       book_.wait() == OrderBook::Wait::for_nothing);
}

void Room::try_entry(const Entry& entry, const std::function<void(const TriedEntry&)>& then) {
  TriedEntry tried;
  try {
    services_.health.require_ready();
    tried.place = place_for(entry, services_, header_, phase_, seating_);
  } catch (const Refusal&) {
    tried.refusal = std::current_exception();
  }
  if (tried.refusal || !entry.loadout || phase_ != Phase::waiting) return then(tried);
  tried.refitted = std::make_shared<game::Match>(match());
  compute([tried, loadout = *entry.loadout] { tried.refitted->equip(*tried.place, loadout); },
          [this, tried, then](std::exception_ptr error) mutable {
            tried.refusal =
                is_open_ ? std::move(error) : std::make_exception_ptr(unknown_match(id()));
            then(tried);
          });
}

void Room::admit(Member& member, const Entry& entry, const TriedEntry& tried) {
  const protocol::Viewer seat = tried.place;
  const bool is_waiting = phase_ == Phase::waiting;
  if (tried.refitted) live_.edit() = std::move(*tried.refitted);
  if (member.room == this) disconnect(member);
  if (seat && seating_.member_in(*seat) != nullptr) disconnect(*seating_.member_in(*seat));
  seating_.add(member, seat);
  member.room = this;
  if (!seat) return plan();
  if (phase_ == Phase::finished) return note(Change::presence);
  const SeatHolder& before = seating_.holders()[*seat];
  const bool is_same = before.is_playing() && before.name == entry.name && !is_waiting;
  seating_.assign(*seat, {entry.player, entry.name});
  if (is_waiting && seating_.free_seats().empty()) begin();
  note(is_same ? Change::presence : Change::lasting);
}

std::string Room::snapshot(Member& member, const protocol::RequestId& id) {
  const bool awaits_players = phase_ == Phase::running && !seating_.holders().empty();
  member.has_snapshot = true;
  return live_.snapshot(
      member.seat,
      {lease_.match, awaits_players ? clock_.remaining_ms(loop_.now()) : std::nullopt,
       book_.orders()},
      id);
}

void Room::start(const std::string& player) {
  services_.health.require_ready();
  if (player != header_.creator) throw Refusal("forbidden", "only its creator may start a match");
  if (phase_ != Phase::waiting) throw Refusal("already_started", "this match is no longer waiting");
  begin();
  note(Change::lasting);
}

void Room::begin() {
  live_.edit().start(seating_.free_seats());
  clock_.restart(loop_.now());
  must_open_clock_ = true;
  expiry_.restart(loop_.now());
}

void Room::leave(Member& member) {
  const protocol::Viewer seat = phase_ == Phase::finished ? protocol::spectator : member.seat;
  if (seat) services_.health.require_ready();
  disconnect(member);
  if (seat) give_up_seat(*seat, phase_ == Phase::waiting);
}

void Room::disconnect(Member& member) {
  const bool was_seated = member.seat.has_value();
  seating_.remove(member);
  if (phase_ != Phase::finished) expiry_.restart(loop_.now());
  was_seated ? note(Change::presence) : plan();
  if (is_open_ && phase_ == Phase::finished && seating_.members().empty())
    observer_.on_unused(*this);
}

void Room::expel(const std::string& player) {
  const std::optional<std::size_t> seat = seating_.seat_of(player);
  if (!seat || phase_ == Phase::finished) return;
  if (Member* const member = seating_.member_in(*seat)) member->dismiss(kicked_notice());
  give_up_seat(*seat, true);
}

void Room::give_up_seat(std::size_t seat, bool for_good) {
  SeatHolder holder = seating_.holders()[seat];
  holder.left = true;
  seating_.assign(seat, for_good ? SeatHolder{} : holder);
  note(Change::lasting);
}

void Room::end(const std::string& reason) {
  if (phase_ == Phase::finished) return;
  live_.edit().abandon(reason);
  book_.take();
  note(Change::lasting);
}

void Room::require_seat(const Member& member) const {
  if (!member.seat) throw Refusal("not_seated", "a spectator has no car");
  services_.health.require_ready();
}

bool Room::awaits(const Member& member, const protocol::request::Orders& request) const {
  if (!member.seat || request.turn != match().turn()) return false;
  const CarId car = request.orders.car;
  return !book_.has_orders_for(car != 0 ? car : match().seats()[*member.seat].cars.front());
}

void Room::order(const Member& member, protocol::request::Orders request) {
  const store::WorkingOn working(lease_);
  require_seat(member);
  request.orders.car = own_car(match(), *member.seat, request.orders.car);
  if (request.turn != match().turn()) {
    throw Refusal("stale_turn", fmt::format("these orders are for turn {}, and turn {} is open",
                                            request.turn, match().turn()));
  }
  match().check(request.orders);
  book_.accept(request.orders);
  last_order_at_ = loop_.now();
  writer_.add_orders(std::move(request.orders), request.turn, match().world().cars.size());
  plan();
}

std::shared_ptr<const game::Match> Room::match_to_preview(const Member& member,
                                                          game::PlayerOrders& orders) const {
  require_seat(member);
  orders.car = own_car(match(), *member.seat, orders.car);
  return live_.share();
}

void Room::offer(nav::AtlasPtr atlas) {
  for (const auto& notice : next_map_.offer(id(), match(), std::move(atlas))) announce(notice);
}

void Room::report_map_error(const std::string& problems) {
  announce(next_map_.refuse(atlas_->map().name, problems));
}

void Room::announce(const protocol::message::Notice& notice) {
  const std::string text = protocol::write_message(notice);
  for (Member* member : seating_.members()) member->deliver({nullptr, text, pending_write()});
}

void Room::on_paused() {
  is_paused_ = true;
  wake_waiting();
}

void Room::on_resumed(net::Duration pause) {
  is_paused_ = false;
  expiry_.restart(loop_.now());
  clock_.skip(pause, loop_.now());
  if (is_open_ && !is_computing_) allow_for_return();
  plan();
}

void Room::allow_for_return() {
  if (phase_ != Phase::running || book_.wait() != OrderBook::Wait::for_players) return;
  if (clock_.allow_for_return(loop_.now())) writer_.require_checkpoint();
}

void Room::note(Change change) {
  has_untold_changes_ = true;
  if (change == Change::lasting) {
    has_new_listing_ = true;
    writer_.require_checkpoint();
    account_for_change();
    services_.directory.update(lease_, row_of(id(), header_, match(), seating_.holders()));
  }
  plan();
}

// ---- What is due

void Room::step() {
  if (!is_open_ || services_.health.is_stopping()) return;
  const net::Time now = loop_.now();
  const auto has_come = [now](std::optional<net::Time> time) { return time && *time <= now; };
  if (is_computing_) {
    if (has_come(overrun_due())) return fail("it took longer than --max-turn-ms");
  } else if (has_come(turn_due())) {
    publish(true);
  } else if (has_something_to_publish()) {
    publish(false);
  } else if (has_come(writer_.orders_due())) {
    writer_.write_orders();
  } else if (has_come(expiry_due())) {
    expire();
  }
  plan();
}

void Room::plan() {
  if (!is_open_ || services_.health.is_stopping()) return;
  if (is_computing_) {
    const auto due = overrun_due();
    return due ? timer_->set(*due) : timer_->cancel();
  }
  std::optional<net::Time> next;
  for (const auto& time : {turn_due(), writer_.orders_due(), expiry_due()}) {
    if (time && (!next || *time < *next)) next = time;
  }
  if (has_something_to_publish() || (next && *next <= loop_.now())) return actor_.wake();
  next ? timer_->set(*next) : timer_->cancel();
}

std::optional<net::Time> Room::turn_due() const {
  if (phase_ != Phase::running || is_paused_) return std::nullopt;
  return clock_.due(book_.wait());
}

std::optional<net::Time> Room::expiry_due() const {
  // That a match is gone must not be told before its end is durable.
  return is_paused_ || pending_write() ? std::nullopt : expiry_.due(phase_, seating_, charge_);
}

std::optional<net::Time> Room::overrun_due() const {
  if (!publishing_ || !publishing_->occasion.turn) return std::nullopt;
  // The time that it waits for a thread does not count.
  return actor_.in_background_since().value_or(loop_.now()) +
         milliseconds(services_.settings.limits.turn_ms);
}

bool Room::has_something_to_publish() const {
  return has_untold_changes_ || (writer_.needs_checkpoint() && writer_.may_write_checkpoint());
}

// ---- Turns and other changes

void Room::publish(bool plays_turn) {
  const net::Time now = loop_.now();
  publishing_ = std::make_unique<Publishing>();
  publishing_->if_it_fails = FaultReport(match());
  LiveMatch::Occasion& occasion = publishing_->occasion;
  if (plays_turn) {
    live_.edit();
    publishing_->due = std::max(*turn_due(), last_order_at_);
    clock_.restart(now);
    must_open_clock_ = true;
    occasion.turn = game::Inputs{book_.take(), next_map_.take()};
    occasion.with_decisions = std::ranges::any_of(seating_.members(), &Member::wants_decisions);
  }
  occasion.occupants = seating_.occupants();
  occasion.remaining_ms = clock_.remaining_ms(now);
  occasion.is_watched = header_.spectators;
  publishing_->writes_checkpoint =
      plays_turn || (writer_.needs_checkpoint() && writer_.may_write_checkpoint());
  if (publishing_->writes_checkpoint && services_.is_durable()) {
    occasion.to_save = SavedMatch{.header = header_,
                                  .seats = seating_.holders(),
                                  .orders = book_.orders(),
                                  .clock = clock_.save(now, services_.system.unix_time_us())};
  }
  has_untold_changes_ = false;
  compute([this, &work = *publishing_] { work.result = live_.publish(id(), work.occasion, loop_); },
          [this](const std::exception_ptr& error) {
            if (!is_open_) return;
            try {
              if (error) std::rethrow_exception(error);
              finish_publishing(*publishing_);
              publishing_.reset();
            } catch (const std::exception& cause) {
              fail(cause.what());
            }
          });
}

void Room::compute(net::Task work, std::function<void(std::exception_ptr)> then) {
  is_computing_ = true;
  actor_.compute(
      [this, work = std::move(work)] {
        const store::WorkingOn working(lease_);
        work();
      },
      [this, self = shared_from_this(), then = std::move(then)](const Computed& computed) {
        is_computing_ = false;
        then(computed.error);
        wake_waiting();
        plan();
      });
}

void Room::finish_publishing(Publishing& publishing) {
  const LiveMatch::Publication& result = publishing.result;
  const bool was_turn = publishing.occasion.turn.has_value();
  const std::int64_t memory_before = charge_.own().match_bytes;
  if (was_turn) account_for_change();
  const PendingWritePtr write =
      publishing.writes_checkpoint ? write_checkpoint(publishing) : pending_write();
  for (Member* member : seating_.members()) {
    if (result.decisions && member->wants_decisions) member->deliver({result.decisions, {}, write});
    const protocol::Push& push = result.broadcast.to(member->seat);
    if (push && member->has_snapshot) member->deliver({push.head, push.tail, write});
  }
  if (live_.is_history_overdue()) writer_.require_checkpoint();
  if (!was_turn) return;

  services_.metrics.turn_played(result.took);
  if (phase_ == Phase::finished) {
    log::debug("match {} finished after {} turns: {}", id(), match().turn() - 1,
               match().result()->reason);
  }
  const std::int64_t most_bytes = 2 * services_.settings.limits.match_bytes_per_owner();
  if (charge_.own().match_bytes > memory_before && header_.owner != no_owner &&
      charge_.total().match_bytes > most_bytes) {
    log::warn("match {} is ended, since the matches of {} have outgrown their memory", id(),
              header_.owner);
    end("over_limit");
  }
}

PendingWritePtr Room::write_checkpoint(Publishing& publishing) {
  std::optional<store::Checkpoint>& checkpoint = publishing.result.checkpoint;
  std::optional<protocol::MatchSummary> summary;
  if (std::exchange(has_new_listing_, false) || phase_ == Phase::finished) {
    const Row row = row_of(id(), header_, match(), seating_.holders());
    services_.directory.update(lease_, row);
    if (checkpoint) checkpoint->listing = listing_of(row);
    summary = row.summary;
  }
  const PendingWritePtr write = writer_.write_checkpoint(std::move(checkpoint));
  when_settled(write, [this, summary = std::move(summary), turn = match().turn(),
                       opens_clock = std::exchange(must_open_clock_, false), due = publishing.due,
                       was_turn = publishing.occasion.turn.has_value()](bool is_durable) {
    if (!is_durable) return;
    const net::Time now = loop_.now();
    services_.directory.confirm(lease_, turn, summary);
    if (opens_clock) clock_.open(now);
    if (was_turn) services_.metrics.turn_sent(now - due);
  });
  return write;
}

void Room::account_for_change() {
  const Phase before = std::exchange(phase_, match().phase());
  atlas_ = match().atlas();
  charge_.set(usage_of(match()));
  book_.expect(match(), seating_.holders());
  if (phase_ != Phase::finished || before == Phase::finished) return;
  expiry_.restart(loop_.now());
  if (seating_.members().empty()) observer_.on_unused(*this);
}

void Room::wake_waiting() {
  for (const net::Task& task : std::exchange(waiting_, {})) task();
}

// ---- The end

void Room::expire() {
  if (phase_ == Phase::finished) return close();
  log::info("match {} was abandoned", id());
  expiry_.hurry();
  end("abandoned");
}

void Room::close_if_unused() {
  if (!seating_.members().empty()) return;
  expiry_.hurry();
  plan();
}

void Room::fail(const std::string& cause) {
  const std::optional<game::Inputs>& turn = publishing_->occasion.turn;
  const OpenOrders& orders = turn ? turn->orders : book_.orders();
  publishing_->if_it_fails.log(id(), cause, orders);
  services_.metrics.match_failed();
  // Its state may be half changed, so none of that is sent or stored. The orders are.
  is_open_ = false;
  writer_.write_last_orders(orders);
  announce({"match_failed", "this match was ended by a fault in the server, which has logged it"});
  close();
}

void Room::close() {
  is_open_ = false;
  announce({"match_closed", "match " + id() + " is over, and has been put away"});
  while (!seating_.members().empty()) seating_.remove(*seating_.members().back());
  wake_waiting();
  when_settled(pending_write(), [this](bool is_durable) {
    if (!is_durable) return;
    services_.journal.close(lease_, nullptr);
    observer_.on_closed(*this);
  });
}

void Room::drop(const protocol::message::Notice& why) {
  is_open_ = false;
  while (!seating_.members().empty()) seating_.members().back()->dismiss(why);
  writer_.give_up();
  wake_waiting();
  observer_.on_closed(*this);
}

}  // namespace wreckon::server
