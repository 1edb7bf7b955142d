#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace {

// Orders that come close together share one write to the journal, and their acks share a packet
// with the turn. Where that does not pay, a match stops trying for a while.
constexpr auto gather_time = std::chrono::milliseconds(2);
constexpr int turns_without_gathering = 8;

// A player may replace an order without end, and only a checkpoint lets the journal drop notes.
constexpr std::size_t most_notes_beyond_one_a_car = 64;

}  // namespace

void Room::save_orders_soon() {
  worker_.loop().at_end_of_pass([this, self = shared_from_this()] {
    if (unsaved_orders_.empty()) return;
    if (match_.turn() < gather_from_turn_) return save_orders();
    gather_timer_.set_after(gather_time);
  });
}

void Room::stop_gathering() {
  gather_from_turn_ = match_.turn() + turns_without_gathering;
  save_orders();
}

void Room::save_orders() {
  if (unsaved_orders_.empty()) return;
  if (notes_ > match_.world().cars.size() + most_notes_beyond_one_a_car) return checkpoint(false);
  note_orders();
}

void Room::note_orders() {
  if (!history_) return void(begin_write());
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
  if (!history_) return void(begin_write());
  store::Checkpoint saved = history_->checkpoint(
      match_, {.header = header_, .seats = seating_.holders(), .orders = book_.orders()});
  if (row) saved.listing = listing_of(*row);
  services_.journal.checkpoint(lease_, std::move(saved), begin_write());
}

store::Journal::Done Room::begin_write() {
  unsaved_orders_.clear();
  gather_timer_.cancel();
  outbox_.begin_write();
  if (!history_) {
    outbox_.end_write();
    return nullptr;
  }
  return [weak = weak_from_this(), &loop = worker_.loop()] {
    loop.post([weak] {
      if (const auto room = weak.lock()) room->outbox_.end_write();
    });
  };
}

}  // namespace wreckon::server
