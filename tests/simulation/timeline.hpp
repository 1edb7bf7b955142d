#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <vector>

#include "net/loop.hpp"

namespace wreckon::simulation {

using namespace std::chrono_literals;
using server::net::Duration;
using server::net::Task;
using server::net::Time;

/// One run's clock, chance and findings. Nothing else in a run may differ from one time to the
/// next.
class Timeline {
 public:
  Timeline(std::uint64_t seed, bool is_traced) : random_(seed), is_traced_(is_traced) {}

  std::uint64_t bits() { return random_(); }
  std::size_t below(std::size_t count) { return random_() % count; }
  bool chance(int percent) { return below(100) < static_cast<std::size_t>(percent); }
  Duration up_to(Duration most) { return Duration(below(most.count() + 1)); }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Time now() const { return now_; }
  /// Work takes time.
  void spend(Duration time) { now_ += time; }
  void at(Time time, Task task) {
    events_.push_back({time, ++added_, std::move(task)});
    std::ranges::push_heap(events_, is_later);
  }
  void after(Duration delay, Task task) { at(now_ + delay, std::move(task)); }

  /// Runs the next event, unless it is after `end`.
  bool step(Time end) {
    if (events_.empty() || events_.front().time > end) return false;
    std::ranges::pop_heap(events_, is_later);
    const Event event = std::move(events_.back());
    events_.pop_back();
    now_ = std::max(now_, event.time);
    event.task();
    return true;
  }

  template <class... Values>
  void trace(fmt::format_string<Values...> format, Values&&... values) const {
    if (!is_traced_) return;
    fmt::print("{:10.6f} {}\n", std::chrono::duration<double>(now_ - start).count(),
               fmt::format(format, std::forward<Values>(values)...));
  }

  /// Notes the first thing that should never happen.
  template <class... Values>
  void require(bool holds, fmt::format_string<Values...> format, Values&&... values) {
    if (holds || !finding_.empty()) return;
    finding_ = fmt::format(format, std::forward<Values>(values)...);
    trace("FINDING: {}", finding_);
  }
  const std::string& finding() const { return finding_; }

  static constexpr Time start{24h};

 private:
  struct Event {
    Time time;
    std::uint64_t number;
    Task task;
  };
  static constexpr auto is_later = [](const Event& a, const Event& b) {
    return std::tie(a.time, a.number) > std::tie(b.time, b.number);
  };

  std::mt19937_64 random_;
  bool is_traced_;
  Time now_ = start;
  std::vector<Event> events_;
  std::uint64_t added_ = 0;
  std::string finding_;
};

}  // namespace wreckon::simulation
