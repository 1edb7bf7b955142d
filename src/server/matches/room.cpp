#include "matches/room.hpp"

#include "matches/worker.hpp"
#include "sessions/session.hpp"
#include "status/log.hpp"

namespace wreckon::server {

Room::Room(Worker& worker, RestoredMatch restored)
    : worker_(worker),
      services_(worker.services()),
      lease_(std::move(restored.lease)),
      header_(std::move(restored.header)),
      match_(std::move(restored.match)),
      seating_(std::move(restored.seats)),
      broadcaster_(match_, seating_.occupants(), header_.seed_is_public),
      clock_(worker.loop(), worker.turn_queue(), header_, [this] { play_turn(); }),
      gather_timer_(worker.loop(), [this] { stop_gathering(); }),
      expiry_timer_(worker.loop(), [this] { expire(); }) {
  if (services_.is_durable()) history_.emplace();
  for (game::PlayerOrders& orders : restored.orders) book_.accept(std::move(orders));
  book_.expect(match_, seating_.holders());
}

void Room::open() {
  clock_.restart();
  outbox_.then([this] { open_turn(); });
  expiry_timer_.cancel();
  review_expiry();
}

void Room::end(const std::string& reason) {
  if (match_.phase() == game::Phase::finished) return;
  match_.abandon(reason);
  book_.take();
  expiry_timer_.cancel();
  publish(Change::lasting);
}

void Room::review_expiry() {
  using std::chrono::milliseconds;
  const TimeOuts& time_outs = services_.settings.time_outs;
  const bool is_empty = seating_.members().empty();
  const bool is_showpiece =
      header_.creator == demo_creator && seating_.free_seats().size() == seating_.holders().size();
  if (match_.phase() == game::Phase::finished) {
    if (!expiry_timer_.due()) expiry_timer_.set_after(milliseconds(time_outs.finished_ms));
    if (is_empty) worker_.shelve(*this);
  } else if (!is_empty || is_showpiece) {
    expiry_timer_.cancel();
  } else if (!expiry_timer_.due()) {
    // With a long deadline, players are expected to be away between turns.
    constexpr int long_deadline_ms = 60'000;
    const bool is_slow = header_.deadline_ms > long_deadline_ms && clock_.is_open() &&
                         book_.wait() == OrderBook::Wait::for_players;
    expiry_timer_.set_after(milliseconds(time_outs.abandoned_ms) +
                            milliseconds(is_slow ? 2 * header_.deadline_ms : 0));
  }
}

void Room::expire() {
  if (!services_.health.is_ready()) return;
  if (match_.phase() != game::Phase::finished) log::info("match {} was abandoned", id());
  end("abandoned");
  close();
}

void Room::close_if_unused() {
  if (seating_.members().empty() && match_.phase() == game::Phase::finished) close();
}

void Room::close() {
  if (services_.health.is_stopping() || std::exchange(is_closing_, true)) return;
  outbox_.then([this] {
    if (worker_.find_room(id()) != this || services_.health.is_stopping()) return;
    announce({"match_closed", "match " + id() + " is over, and has been put away"});
    while (!seating_.members().empty()) detach(*seating_.members().back());
    services_.journal.close(lease_, nullptr);
    worker_.remove(*this);
  });
}

void Room::drop(const protocol::message::Notice& why) {
  is_closing_ = true;
  while (!seating_.members().empty()) {
    Session& member = *seating_.members().back();
    detach(member);
    member.dismiss(why);
  }
  outbox_.give_up();
  worker_.remove(*this);
}

}  // namespace wreckon::server
