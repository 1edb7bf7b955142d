#include "sessions/outbox.hpp"

#include <algorithm>
#include <utility>

namespace wreckon::server {
namespace {

void deliver_letter(net::Connection& to, const Outbox::Shared& head, std::string_view tail) {
  to.send(head ? *head : std::string_view(), tail);
}

}  // namespace

void Outbox::send(net::Connection& to, const Shared& head, std::string tail) {
  if (!is_holding()) return deliver_letter(to, head, tail);
  letters_.push_back({awaited_, to.shared_from_this(), head, std::move(tail)});
}

void Outbox::then(net::Task task, net::Connection* waiting) {
  if (!is_holding()) return task();
  letters_.push_back({.awaited = awaited_,
                      .to = waiting != nullptr ? waiting->shared_from_this() : nullptr,
                      .task = std::move(task)});
}

void Outbox::end_write() {
  ++ended_;
  // Tasks may send more, so they run when this has finished with `letters_`.
  std::vector<net::Task> tasks;
  auto letter = letters_.begin();
  for (; letter != letters_.end() && letter->awaited <= ended_; ++letter) {
    if (!letter->task) {
      deliver_letter(*letter->to, letter->head, letter->tail);
    } else {
      tasks.push_back(std::move(letter->task));
    }
  }
  letters_.erase(letters_.begin(), letter);
  for (const net::Task& task : tasks) task();
}

void Outbox::give_up() {
  for (const Letter& letter : std::exchange(letters_, {})) {
    if (letter.to) letter.to->close();
  }
}

}  // namespace wreckon::server
