#include "matches/match_writer.hpp"

#include <algorithm>

#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace {

// Orders that come close together share one write to the journal, and their acks share a packet
// with the turn. Where that does not pay, a match waits only for those that have already arrived.
constexpr auto gather_time = std::chrono::microseconds(2000);
constexpr auto least_gather_time = std::chrono::microseconds(100);
constexpr int turns_without_gathering = 8;

constexpr std::size_t usual_orders = 8;

// A player may replace an order without end, and only a checkpoint lets the journal drop notes.
constexpr std::size_t most_notes_beyond_one_a_car = 64;

}  // namespace

MatchWriter::MatchWriter(MatchServices& services, net::Loop& loop, const store::Lease& lease,
                         net::Task on_durable)
    : services_(services), loop_(loop), lease_(lease), on_durable_(std::move(on_durable)) {}

PendingWritePtr MatchWriter::latest() const {
  return next_ || in_flight_.empty() ? next_ : in_flight_.back().write;
}

void MatchWriter::expect_write() {
  if (!next_) next_ = std::make_shared<PendingWrite>();
}

void MatchWriter::add_orders(game::PlayerOrders orders, int turn, std::size_t cars) {
  expect_write();
  if (notes_ + unwritten_orders_.size() > cars + most_notes_beyond_one_a_car) require_checkpoint();
  if (needs_checkpoint_) return;
  if (unwritten_orders_.empty()) {
    orders_due_ = loop_.now() + (turn < gather_from_turn_ ? least_gather_time : gather_time);
    turn_of_orders_ = turn;
    unwritten_orders_.reserve(std::min(cars, usual_orders));
  }
  unwritten_orders_.push_back(std::move(orders));
}

std::optional<net::Time> MatchWriter::orders_due() const {
  return unwritten_orders_.empty() ? std::nullopt : std::optional(orders_due_);
}

void MatchWriter::write_orders() {
  if (unwritten_orders_.empty()) return;
  if (turn_of_orders_ >= gather_from_turn_) {
    gather_from_turn_ = turn_of_orders_ + turns_without_gathering;
  }
  notes_ += unwritten_orders_.size();
  std::string note = encode(std::exchange(unwritten_orders_, {}));
  store::Journal::Done done = begin_write(false);
  services_.is_durable() ? services_.journal.note(lease_, std::move(note), std::move(done))
                         : end_write();
}

void MatchWriter::write_last_orders(OpenOrders orders) {
  if (std::exchange(needs_checkpoint_, false)) {
    std::exchange(next_, nullptr)->settle(PendingWrite::State::lost);
  }
  unwritten_orders_ = std::move(orders);
  write_orders();
}

void MatchWriter::require_checkpoint() {
  expect_write();
  needs_checkpoint_ = true;
  unwritten_orders_.clear();
}

PendingWritePtr MatchWriter::write_checkpoint(std::optional<store::Checkpoint> checkpoint,
                                              std::vector<store::Report> reports) {
  needs_checkpoint_ = false;
  unwritten_orders_ = OpenOrders();
  notes_ = 0;
  store::Journal::Done done = begin_write(true);
  PendingWritePtr write = latest();
  if (checkpoint) {
    checkpoint->reports = std::move(reports);
    services_.journal.checkpoint(lease_, std::move(*checkpoint), std::move(done));
  } else {
    if (!reports.empty()) services_.journal.checkpoint(lease_, {.reports = std::move(reports)}, {});
    end_write();
  }
  return write;
}

store::Journal::Done MatchWriter::begin_write(bool is_checkpoint) {
  expect_write();
  in_flight_.push_back({std::exchange(next_, nullptr), is_checkpoint});
  return [weak = std::weak_ptr(self_), &loop = loop_] {
    loop.post([weak] {
      if (const auto self = weak.lock()) (*self)->end_write();
    });
  };
}

void MatchWriter::end_write() {
  const PendingWritePtr write = std::move(in_flight_.front().write);
  in_flight_.erase(in_flight_.begin());
  write->settle(PendingWrite::State::durable);
  on_durable_();
}

bool MatchWriter::may_write_checkpoint() const {
  return std::ranges::none_of(in_flight_, &InFlight::is_checkpoint);
}

void MatchWriter::give_up() {
  self_.reset();
  if (next_) begin_write(false);
  for (const InFlight& each : std::exchange(in_flight_, {})) {
    each.write->settle(PendingWrite::State::lost);
  }
}

}  // namespace wreckon::server
