#pragma once

#include <functional>
#include <map>
#include <memory>

#include "matches/node_messages.hpp"
#include "net/loop.hpp"

namespace wreckon::server {

/// The questions that this node has put to matches, until each has a reply. It belongs to one loop.
class OpenQuestions {
 public:
  using Answer = std::function<void(const Reply&)>;

  explicit OpenQuestions(net::Loop& loop) : loop_(loop) {}

  /// `answer` is called once: with the reply, or as "unavailable" if none comes in time.
  void open(const std::string& id, Answer answer) {
    constexpr std::chrono::seconds longer_than_a_takeover{8};
    auto timer = loop_.make_timer(
        [this, id] { close({id, "unavailable", "the match's node has not answered; ask again"}); });
    timer->set(loop_.now() + longer_than_a_takeover);
    open_[id] = {std::move(answer), std::move(timer)};
  }

  /// Returns false if the question is not open here.
  bool close(const Reply& reply) {
    const auto found = open_.extract(reply.question);
    if (found) found.mapped().answer(reply);
    return !found.empty();
  }

 private:
  struct Open {
    Answer answer;
    std::unique_ptr<net::Timer> timer;
  };

  net::Loop& loop_;
  std::map<std::string, Open> open_;
};

}  // namespace wreckon::server
