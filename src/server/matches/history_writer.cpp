#include "matches/history_writer.hpp"

#include <utility>

#include "wreckon/core/codec.hpp"
#include "wreckon/store/fingerprint.hpp"

namespace wreckon::server {

void HistoryWriter::open_history(const game::Match& match, const std::string& snapshot) {
  entry_.opening = {this_build(), versions_of(*match.atlas()), match.save()};
  entry_.messages = snapshot + '\n';
}

void HistoryWriter::add_turn(int turn, game::Inputs inputs) {
  entry_.played = {turn, this_build(), std::move(inputs.orders)};
  new_atlas_ = std::move(inputs.new_atlas);
  if (new_atlas_) entry_.played->new_content = versions_of(*new_atlas_);
}

void HistoryWriter::add_message(const game::Match& match, const protocol::Push& push) {
  const bool history_is_open = match.turn() > 1 || entry_.opening;
  if (!push || !history_is_open) return;
  entry_.messages.reserve(entry_.messages.size() + push.size() + 1);
  entry_.messages.append(*push.head).append(push.tail) += '\n';
}

bool HistoryWriter::is_overdue() const {
  constexpr std::size_t most_gathered_message_bytes = 16 << 10;
  return entry_.messages.size() > most_gathered_message_bytes;
}

store::Checkpoint HistoryWriter::checkpoint(const game::Match& match, SavedMatch rest) {
  rest.content = versions_of(*match.atlas());
  rest.state = match.save();
  store::Checkpoint checkpoint{encode(rest)};
  if (entry_.played) entry_.played->fingerprint = store::fingerprint(rest.state);
  if (!entry_.messages.empty()) checkpoint.history = encode(std::exchange(entry_, {}));
  if (new_atlas_) checkpoint.content = content_of(std::exchange(new_atlas_, nullptr));
  return checkpoint;
}

}  // namespace wreckon::server
