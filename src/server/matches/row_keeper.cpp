#include "matches/row_keeper.hpp"

namespace wreckon::server {

RowPtr RowKeeper::row(const game::Match& match) const {
  const std::vector<SeatHolder>& holders = seats_.seating().holders();
  auto made = std::make_shared<Row>(row_of(lease_.match, header_, match, holders));
  if (!awaited_) return made;
  made->awaited.emplace();
  for (const std::size_t seat : *awaited_) {
    made->awaited->push_back({protocol::seat_name(seat), holders[seat].player, holders[seat].name});
  }
  made->opened_us = opened_us_;
  return made;
}

void RowKeeper::update(const game::Match& match) {
  has_changed_ = true;
  directory_.update(lease_, row(match));
}

bool RowKeeper::note_awaited(int turn) {
  std::optional<std::vector<std::size_t>> awaited;
  if (seats_.phase() == game::Phase::running && (header_.is_slow() || seats_.has_absent_player())) {
    awaited = seats_.book().awaited_seats();
  }
  const bool is_new_turn = std::exchange(turn_, turn) != turn;
  if (awaited == awaited_ && !(awaited && is_new_turn)) return false;
  awaited_ = std::move(awaited);
  has_changed_ = true;
  return awaited_.has_value();
}

RowPtr RowKeeper::take_changed(const game::Match& match, std::int64_t opened_us) {
  const bool has_clock_moved = std::exchange(opened_us_, opened_us) != opened_us && awaited_;
  if (!std::exchange(has_changed_, false) && !has_clock_moved &&
      match.phase() != game::Phase::finished) {
    return nullptr;
  }
  RowPtr changed = row(match);
  directory_.update(lease_, changed);
  return changed;
}

}  // namespace wreckon::server
