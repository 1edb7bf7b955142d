#include "room.hpp"

#include "log.hpp"
#include "session.hpp"
#include "worker.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace {

constexpr std::size_t spare_notes = 64;

}  // namespace

Room::Room(Worker& worker, RestoredMatch restored)
    : worker_(worker),
      services_(worker.services()),
      lease_(std::move(restored.lease)),
      header_(std::move(restored.header)),
      match_(std::move(restored.match)),
      seating_(std::move(restored.seats)),
      broadcaster_(match_, seating_.occupants(), header_.seed_is_public),
      turn_timer_(worker.loop(), [this] { play_turn(); }),
      gather_timer_(worker.loop(), [this] { stop_gathering(); }),
      expiry_timer_(worker.loop(), [this] { expire(); }) {
  if (services_.is_durable()) scribe_.emplace();
  for (game::PlayerOrders& orders : restored.orders) book_.accept(std::move(orders));
  book_.expect(match_, seating_.holders());
}

void Room::open() {
  opened_at_.reset();
  turn_timer_.cancel();
  last_turn_at_ = net::Clock::now();
  outbox_.then([this] { open_turn(); });
  expiry_timer_.cancel();
  review_expiry();
}

void Room::send(Session& session, std::string text) {
  // While writes are stuck, only refusals and the like get this far, and they must not wait.
  if (!services_.health.is_ready()) return session.send(text);
  outbox_.send(session, nullptr, std::move(text));
}

void Room::announce(const protocol::message::Notice& notice) {
  const std::string text = protocol::write_message(notice);
  for (Session* member : seating_.members()) send(*member, text);
}

protocol::Room Room::surroundings() const {
  return {seating_.occupants(), remaining_ms(), scribe_ || header_.spectators};
}

void Room::tell_members(const protocol::Broadcast& broadcast, const Session* except) {
  for (Session* member : seating_.members()) {
    const protocol::Push& push = broadcast.to(member->seat);
    if (push && member != except) outbox_.send(*member, push.head, push.tail);
  }
}

void Room::publish(Change change, const Session* except) {
  if (is_closing_) return;
  protocol::Broadcast update;
  try {
    update = broadcaster_.update(match_, surroundings());
  } catch (const std::exception& error) {
    return fail(error.what(), match_.turn(), {book_.orders()});
  }
  if (scribe_) scribe_->add_message(match_, update.spectators);
  if (change == Change::lasting || (scribe_ && scribe_->is_overdue())) checkpoint(true);
  tell_members(update, except);
  review_expiry();
  if (change == Change::presence) return;
  book_.expect(match_, seating_.holders());
  schedule_turn();
}

store::Journal::Done Room::begin_write() {
  unsaved_orders_.clear();
  gather_timer_.cancel();
  outbox_.begin_write();
  if (!scribe_) {
    outbox_.end_write();
    return nullptr;
  }
  return [weak = weak_from_this(), &loop = worker_.loop()] {
    loop.post([weak] {
      if (const auto room = weak.lock()) room->outbox_.end_write();
    });
  };
}

void Room::save_orders() {
  if (unsaved_orders_.empty()) return;
  // A player may replace an order without end, and only a checkpoint lets the journal drop notes.
  if (notes_ > spare_notes + match_.world().cars.size()) return checkpoint(false);
  note_orders();
}

void Room::note_orders() {
  if (!scribe_) return void(begin_write());
  ++notes_;
  std::string note = encode(unsaved_orders_);
  services_.journal.note(lease_, std::move(note), begin_write());
}

void Room::checkpoint(bool with_listing) {
  notes_ = 0;
  std::optional<Row> row;
  if (with_listing) {
    row = row_of(id(), header_, match_, seating_.holders());
    services_.directory.put(*row, worker_);
  } else {
    services_.directory.set_turn(id(), match_.turn());
  }
  if (!scribe_) return void(begin_write());
  store::Checkpoint saved = scribe_->checkpoint(
      match_, {.header = header_, .seats = seating_.holders(), .orders = book_.orders()});
  if (row) saved.listing = listing_of(*row);
  services_.journal.checkpoint(lease_, std::move(saved), begin_write());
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
    const bool is_slow = header_.deadline_ms > long_deadline_ms && opened_at_ &&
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
