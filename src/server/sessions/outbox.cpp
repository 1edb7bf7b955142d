#include "sessions/outbox.hpp"

namespace wreckon::server {
namespace {

constexpr std::size_t most_idle_letters = 4;

PendingWrite::State state_of(const Letter& letter) {
  return letter.after ? letter.after->state() : PendingWrite::State::durable;
}

}  // namespace

PendingWrite* Outbox::awaited() const {
  const bool waits = !empty() && state_of(letters_.front()) == PendingWrite::State::pending;
  return waits ? letters_.front().after.get() : nullptr;
}

void Outbox::add(Letter letter) {
  bytes_ += letter.size();
  letters_.push_back(std::move(letter));
}

bool Outbox::release(const std::function<void(std::string_view, std::string_view)>& send) {
  auto letter = letters_.begin();
  for (; letter != letters_.end() && state_of(*letter) == PendingWrite::State::durable; ++letter) {
    send(letter->head ? *letter->head : std::string_view(), letter->tail);
    bytes_ -= letter->size();
  }
  letters_.erase(letters_.begin(), letter);
  if (empty() && letters_.capacity() > most_idle_letters) letters_.shrink_to_fit();
  return empty() || awaited() != nullptr;
}

}  // namespace wreckon::server
