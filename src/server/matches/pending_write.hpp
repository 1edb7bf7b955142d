#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "net/loop.hpp"

namespace wreckon::server {

/// A write to the journal. Whatever tells of the changes that it holds waits until it is durable.
/// It belongs to its match's loop.
class PendingWrite {
 public:
  enum class State { pending, durable, lost };

  State state() const { return state_; }
  bool is_pending() const { return state_ == State::pending; }

  /// Runs `task` once the write is durable or lost, which may be now.
  void then(net::Task task) { is_pending() ? waiting_.push_back(std::move(task)) : task(); }

  void settle(State state) {
    state_ = state;
    for (const net::Task& task : std::exchange(waiting_, {})) task();
  }

 private:
  State state_ = State::pending;
  std::vector<net::Task> waiting_;
};

using PendingWritePtr = std::shared_ptr<PendingWrite>;

/// Tells `answer` whether the write became durable. Null stands for a write that already is.
template <class Answer>
void when_settled(const PendingWritePtr& write, Answer answer) {
  if (!write) return answer(true);
  write->then([&settled = *write, answer = std::move(answer)] {
    answer(settled.state() == PendingWrite::State::durable);
  });
}

}  // namespace wreckon::server
