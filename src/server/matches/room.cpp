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
  SavedClock clock;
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
      seats_(services, loop, *this, header_, live_, std::move(restored.seating),
             std::move(restored.orders)),
      chat_(services.settings.limits.chat_per_minute, std::move(restored.chat)),
      clock_(header_, services.settings.limits.least_pace_ms),
      expiry_(services.settings, header_, loop.now()),
      writer_(services, loop, lease_, [this] { plan(); }),
      row_keeper_(services.directory, lease_, header_, seats_),
      reporter_(services, lease_.match, header_, match()),
      charge_(std::move(restored.charge)),
      actor_(scheduler, header_.is_quick_play() ? quick_play_share(header_.owner) : header_.owner,
             [this] { step(); }),
      timer_(loop.make_timer([this] { actor_.wake(); })) {
  constexpr std::chrono::microseconds usual_cost_of_a_car{30};
  actor_.expect_cost(usual_cost_of_a_car * match().world().cars.size());
  account_for_change();
  const net::Time now = loop.now();
  const std::int64_t unix_time_us = services.system.unix_time_us();
  const bool is_known = clock_.restore(restored.clock, now, unix_time_us);
  if (phase() == Phase::running && !is_known && !restored.is_new) writer_.require_checkpoint();
  is_paused_ = !services.health.is_ready();
  if (!restored.is_new) allow_for_return();
  row_keeper_.note_awaited(match().turn());
  if (const auto row =
          row_keeper_.take_changed(match(), clock_.save(now, unix_time_us).started_us)) {
    services.directory.confirm(lease_, match().turn(), row);
  }
  has_untold_changes_ = status() != protocol::RoomStatus{};
  plan();
}

Room::~Room() = default;

// ---- Requests

bool Room::is_busy_for(const Member& member) const {
  return is_busy() || (member.seat && phase() == Phase::running && !is_paused_ &&
                       seats_.book().wait() == OrderBook::Wait::for_nothing);
}

void Room::try_entry(const Entry& entry, const std::function<void(const TriedEntry&)>& then) {
  TriedEntry tried = seats_.try_entry(entry);
  if (!tried.loadout) return then(tried);
  tried.refitted = std::make_shared<game::Match>(match());
  compute([tried] { tried.refitted->equip(*tried.place, *tried.loadout); },
          [this, entry, tried, then](const MaybeFailure& error) mutable {
            tried.refusal = is_open_ ? error : Failure(unknown_match(id()));
            if (tried.refusal && is_open_ && entry.try_another) seats_.cancel_hold(entry.player);
            then(tried);
          });
}

void Room::admit(Member& member, const Entry& entry, const TriedEntry& tried) {
  seats_.admit(member, entry, tried);
  member.room = this;
}

std::string Room::snapshot(Member& member, const protocol::RequestId& id) {
  member.has_snapshot = true;
  awaited_feed_.add_listener(member);
  const std::vector<std::size_t> awaited =
      phase() == Phase::running ? seats_.book().awaited_seats() : std::vector<std::size_t>{};
  return live_.snapshot(member.seat,
                        {.match = lease_.match,
                         .remaining_ms = remaining_ms(),
                         .orders = seats_.book().orders(),
                         .awaited = awaited,
                         .deadline_ms = header_.deadline_ms,
                         .is_slow = header_.is_slow(),
                         .missed_turns = member.seat ? live_.missed().count(*member.seat) : 0},
                        id);
}

std::string Room::missed(std::size_t seat, const protocol::RequestId& id) {
  std::string reply = protocol::write_missed(live_.missed().read(seat), chat_.kept_for(seat), id);
  expiry_.expect_return(live_.missed().has_unread());
  return reply;
}

void Room::say(const Chat::Speaker& speaker, const protocol::request::Chat& said) {
  services_.health.require_ready();
  const ChatLine line = chat_.compose(speaker, said, match(), seats_.seating(), loop_.now());
  if (header_.is_slow() && speaker.member.seat) {
    chat_.keep(line);
    writer_.require_checkpoint();
    plan();
  }
  Chat::deliver(line, members(), pending_write());
}

void Room::set_playback(Playback playback) {
  clock_.set_playback(playback);
  on_change(Seats::Change::lasting);
}

void Room::announce_rematch(const std::string& id) {
  if (std::exchange(rematch_, id) != id) on_change(Seats::Change::presence);
}

void Room::announce(const protocol::message::Notice& notice) {
  const std::string text = protocol::write_message(notice);
  for (Member* member : members()) member->deliver({nullptr, text, pending_write()});
}

void Room::on_paused() {
  is_paused_ = true;
  wake_waiting();
}

void Room::on_resumed(net::Duration pause) {
  is_paused_ = false;
  expiry_.restart(loop_.now());
  clock_.skip(pause, loop_.now());
  if (is_open_) allow_for_return();
  plan();
}

void Room::allow_for_return() {
  seats_.allow_for_return();
  if (is_computing_ || phase() != Phase::running) return;
  if (seats_.book().wait() != OrderBook::Wait::for_players) return;
  if (clock_.allow_for_return(loop_.now())) writer_.require_checkpoint();
}

// ---- What the seats report

void Room::on_change(Seats::Change change) {
  if (change != Seats::Change::none) has_untold_changes_ = true;
  if (change == Seats::Change::lasting) {
    writer_.require_checkpoint();
    account_for_change();
    account_for_awaited();
    row_keeper_.update(match());
  }
  plan();
}

void Room::on_begun() {
  clock_.restart(loop_.now());
  must_open_clock_ = true;
  expiry_.restart(loop_.now());
}

void Room::on_orders(game::PlayerOrders orders) {
  last_order_at_ = loop_.now();
  account_for_awaited();
  writer_.add_orders(std::move(orders), match().turn(), match().world().cars.size());
  plan();
}

void Room::on_member_gone() {
  if (phase() != Phase::finished) return expiry_.restart(loop_.now());
  if (is_open_ && expiry_.is_unused(seats_.seating())) observer_.on_unused(*this);
}

// ---- What is due

void Room::step() {
  if (!is_open_ || services_.health.is_stopping()) return;
  const net::Time now = loop_.now();
  if (is_computing_) {
    if (has_come(overrun_due(), now)) return fail("it took longer than --max-turn-ms");
  } else if (has_come(turn_due(), now)) {
    publish(true);
  } else if (has_something_to_publish()) {
    publish(false);
  } else if (has_come(writer_.orders_due(), now)) {
    writer_.write_orders();
  } else if (has_come(seats_due(), now)) {
    seats_.act_on_time();
  } else if (has_come(awaited_feed_.due(), now)) {
    awaited_feed_.send(seats_, match().turn(), pending_write(), now);
  } else if (has_come(expiry_due(), now)) {
    expire();
  }
  plan();
}

void Room::plan() {
  if (!is_open_ || services_.health.is_stopping()) return;
  const Due next = is_computing_ ? overrun_due()
                                 : earliest({turn_due(), writer_.orders_due(), seats_due(),
                                             awaited_feed_.due(), expiry_due()});
  if (!is_computing_ && (has_something_to_publish() || has_come(next, loop_.now()))) {
    return actor_.wake();
  }
  next ? timer_->set(*next) : timer_->cancel();
}

Due Room::turn_due() const {
  if (phase() != Phase::running || is_paused_) return std::nullopt;
  return clock_.due(seats_.book().wait());
}

Due Room::expiry_due() const {
  // That a match is gone must not be told before its end is durable.
  return is_paused_ || pending_write() ? std::nullopt : expiry_.due(seats_, charge_);
}

Due Room::overrun_due() const {
  if (!publishing_ || !publishing_->occasion.turn) return std::nullopt;
  // The time that it waits for a thread does not count.
  return actor_.in_background_since().value_or(loop_.now()) +
         milliseconds(services_.settings.limits.turn_ms);
}

bool Room::has_something_to_publish() const {
  return has_untold_changes_ || (writer_.needs_checkpoint() && writer_.may_write_checkpoint());
}

// ---- Turns and other changes

/// Until the deadline, or until a waiting match starts by itself.
std::optional<int> Room::remaining_ms() const {
  const net::Time now = loop_.now();
  if (const Due start = seats_.waiting_room().start_time(); start && phase() == Phase::waiting) {
    return static_cast<int>(std::max(*start - now, net::Duration{}) / milliseconds(1));
  }
  const bool awaits_players = phase() == Phase::running && !seats_.seating().holders().empty();
  return awaits_players ? clock_.remaining_ms(now) : std::nullopt;
}

protocol::RoomStatus Room::status() const {
  return {.starter = phase() == Phase::waiting ? seats_.waiting_room().starter() : std::nullopt,
          .rematch = rematch_,
          .paused = clock_.is_stopped()};
}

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
    occasion.turn = game::Inputs{seats_.take_orders(), next_content_.take()};
    occasion.with_decisions = std::ranges::any_of(members(), &Member::wants_decisions);
    occasion.missed_by = seats_.missing_the_turn();
    occasion.just_back = seats_.just_back();
  } else {
    seats_.review();
    account_for_awaited();
  }
  occasion.occupants = seats_.occupants();
  occasion.remaining_ms = remaining_ms();
  occasion.status = status();
  occasion.is_watched = std::ranges::any_of(members(), std::logical_not{}, &Member::seat);
  publishing_->writes_checkpoint =
      plays_turn || (writer_.needs_checkpoint() && writer_.may_write_checkpoint());
  publishing_->clock = clock_.save(now, services_.system.unix_time_us());
  if (publishing_->writes_checkpoint && services_.is_durable()) {
    occasion.to_save = SavedMatch{.header = header_,
                                  .seats = seats_.seating().holders(),
                                  .orders = seats_.book().orders(),
                                  .clock = publishing_->clock,
                                  .chat = chat_.kept()};
  }
  has_untold_changes_ = false;
  compute([this, &work = *publishing_] { work.result = live_.publish(id(), work.occasion, loop_); },
          [this](const MaybeFailure& error) {
            if (!is_open_) return;
            try {
              if (error) error->raise();
              finish_publishing(*publishing_);
              publishing_.reset();
            } catch (const std::exception& cause) {
              fail(cause.what());
            }
          });
}

void Room::compute(net::Task work, std::function<void(const MaybeFailure&)> then) {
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
  if (was_turn) {
    account_for_change();
    account_for_awaited();
  }
  const PendingWritePtr write =
      publishing.writes_checkpoint ? write_checkpoint(publishing) : pending_write();
  for (Member* member : members()) {
    if (result.decisions && member->wants_decisions) member->deliver({result.decisions, {}, write});
    const protocol::Push& push = result.broadcast.to(member->seat);
    if (push && member->has_snapshot) member->deliver({push.head, push.tail, write});
  }
  if (was_turn) awaited_feed_.send(seats_, match().turn(), write, loop_.now());
  if (live_.is_history_overdue()) writer_.require_checkpoint();
  if (!was_turn) return;

  services_.metrics.turn_played(result.took);
  if (result.fault_in_trial)
    announce(NextContent::keep_old_script(id(), match(), *result.fault_in_trial));
  if (phase() == Phase::finished) {
    if (const auto& error = match().result()->error)
      log::error("match {} was ended by its script: {}", id(), *error);
    log::debug("match {} finished after {} turns: {}", id(), match().turn() - 1,
               match().result()->reason);
  }
  if (charge_.own().match_bytes > memory_before) enforce_memory_limit();
}

void Room::enforce_memory_limit() {
  // In quick play, the other players have not chosen to depend on its owner.
  if (header_.owner == no_owner || header_.is_quick_play()) return;
  if (charge_.total().match_bytes <= 2 * services_.settings.limits.match_bytes_per_owner()) return;
  log::warn("match {} is ended, since the matches of {} have outgrown their memory", id(),
            header_.owner);
  seats_.end("over_limit");
}

PendingWritePtr Room::write_checkpoint(Publishing& publishing) {
  std::optional<store::Checkpoint>& checkpoint = publishing.result.checkpoint;
  RowPtr row = row_keeper_.take_changed(match(), publishing.clock.started_us);
  if (row && checkpoint) checkpoint->listing = listing_of(*row);
  const PendingWritePtr write =
      writer_.write_checkpoint(std::move(checkpoint), reporter_.due(match(), seats_));
  when_settled(write, [this, row = std::move(row), turn = match().turn(),
                       opens_clock = std::exchange(must_open_clock_, false), due = publishing.due,
                       was_turn = publishing.occasion.turn.has_value()](bool is_durable) {
    if (!is_durable) return;
    const net::Time now = loop_.now();
    services_.directory.confirm(lease_, turn, row);
    if (opens_clock) clock_.open(now);
    if (was_turn) services_.metrics.turn_sent(now - due);
  });
  return write;
}

void Room::account_for_change() {
  const Phase before = phase();
  seats_.review();
  atlas_ = match().atlas();
  Usage usage = usage_of(match());
  usage.match_bytes += static_cast<std::int64_t>(live_.missed().bytes());
  charge_.set(usage);
  if (phase() != Phase::finished || before == Phase::finished) return;
  expiry_.restart(loop_.now());
  expiry_.expect_return(live_.missed().has_unread());
  if (expiry_.is_unused(seats_.seating())) observer_.on_unused(*this);
}

void Room::account_for_awaited() {
  awaited_feed_.note_change();
  if (row_keeper_.note_awaited(match().turn())) writer_.require_checkpoint();
}

void Room::wake_waiting() {
  for (const net::Task& task : std::exchange(waiting_, {})) task();
}

// ---- The end

void Room::expire() {
  if (phase() == Phase::finished) return close();
  log::info("match {} was abandoned", id());
  expiry_.hurry();
  seats_.end("abandoned");
}

void Room::close_if_unused() {
  if (!members().empty()) return;
  expiry_.hurry();
  plan();
}

void Room::fail(const std::string& cause) {
  const std::optional<game::Inputs>& turn = publishing_->occasion.turn;
  const OpenOrders& orders = turn ? turn->orders : seats_.book().orders();
  publishing_->if_it_fails.log(id(), cause, orders);
  services_.metrics.match_failed();
  // Its state may be half changed, so none of that is sent or stored. The orders are.
  is_open_ = false;
  writer_.write_last_orders(orders);
  announce({"match_failed", "this match was ended by a fault in the server, which has logged it"});
  close(reporter_.failure(match().seats(), seats_.seating().holders()));
}

void Room::close(std::optional<store::Report> failure) {
  is_open_ = false;
  announce({"match_closed", "match " + id() + " is over, and has been put away"});
  seats_.remove_everyone();
  wake_waiting();
  when_settled(pending_write(), [this, failure = std::move(failure)](bool is_durable) {
    if (!is_durable) return;
    failure ? services_.journal.close_unfinished(lease_, *failure)
            : services_.journal.close(lease_, nullptr);
    observer_.on_closed(*this);
  });
}

void Room::drop(const protocol::message::Notice& why) {
  is_open_ = false;
  while (!members().empty()) members().back()->dismiss(why);
  writer_.give_up();
  wake_waiting();
  observer_.on_closed(*this);
}

}  // namespace wreckon::server
