#include "matches/expiry.hpp"

#include <algorithm>

#include "matches/admission.hpp"

namespace wreckon::server {

Due Expiry::due(const Seats& seats, const Charge& charge) const {
  using std::chrono::milliseconds;
  const game::Phase phase = seats.phase();
  const Seating& seating = seats.seating();
  const bool is_empty = seating.members().empty();
  if (phase == game::Phase::finished) {
    // It must not keep its owner from making another.
    const bool is_in_the_way =
        is_empty && charge.total().match_bytes > settings_.limits.match_bytes_per_owner() / 2;
    if (is_hurried_ || is_in_the_way) return since_;
    return since_ + milliseconds(settings_.time_outs.finished_ms) +
           milliseconds(expects_return_ ? 2 * header_.deadline_ms : 0);
  }
  if (!is_empty || (phase == game::Phase::waiting && header_.start_after_ms)) return std::nullopt;
  if (header_.creator == demo_creator && seating.free_seats().size() == seating.holders().size()) {
    return std::nullopt;
  }
  // With a long deadline, players are expected to be away between turns, and before the first.
  const bool has_player = std::ranges::any_of(seating.holders(), &SeatHolder::is_playing);
  const bool plays_on = !has_player || (header_.deadline_ms > 0 && !header_.is_slow());
  // The backend wants a result, whether or not anyone stays to see it.
  if (header_.creator == backend_creator && phase == game::Phase::running && plays_on)
    return std::nullopt;
  const bool awaits_someone = has_player || phase == game::Phase::waiting;
  const net::Time usual = since_ + milliseconds(settings_.time_outs.abandoned_ms);
  if (header_.is_slow() && awaits_someone) return usual + milliseconds(2 * header_.deadline_ms);
  // With no deadline, only stepping out shows that a player means to come back.
  const auto is_expected = [](const SeatHolder& seat) {
    return seat.is_playing() && seat.stepped_out;
  };
  const bool keeps_seat =
      header_.deadline_ms == 0 && std::ranges::any_of(seating.holders(), is_expected);
  return usual + milliseconds(keeps_seat ? protocol::most_wait_ms : 0);
}

}  // namespace wreckon::server
