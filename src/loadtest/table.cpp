#include "table.hpp"

#include <algorithm>
#include <utility>

namespace wreckon::loadtest {

Table::Table(Trial& trial, int number) : trial_(trial), number_(number) {
  const Plan& plan = trial.plan;
  for (int seat = 0; seat < plan.players; ++seat) {
    // The sample takes one player from each match before it takes a second from any.
    const bool sampled = seat * plan.matches + number < plan.sampled_players;
    bots_.emplace_back(trial, *this, number * plan.players + seat,
                       trial.servers[number % trial.servers.size()], sampled);
  }
}

void Table::play_to(int turns, std::function<void()> done) {
  goal_turns_ = turns;
  done_ = std::move(done);
  // Paced matches are spread evenly through the pace, as real ones would be.
  first_turn_at_ = Clock::now() + pace() * number_ / trial_.plan.matches - pace() * turns_played();
  for (Bot& bot : bots_) bot.enter();
  move_on();
}

void Table::check(std::function<void()> done) {
  done_ = std::move(done);
  for (Bot& bot : bots_) bot.check_state();
  move_on();
}

std::string Table::create_request() const {
  const Plan& plan = trial_.plan;
  const auto setup = nlohmann::json::parse(plan.setup);
  nlohmann::json request{{"cars", plan.players * setup.value("cars_per_player", 1)},
                         {"seed", number_ + 1 + earlier_turns_ * plan.matches},
                         {"turns", plan.warm_up_turns + plan.turns - earlier_turns_},
                         {"deadline_ms", 0},
                         {"pace_ms", plan.pace_ms}};
  request.update(setup);
  request.update(
      {{"type", "create"}, {"players", plan.players}, {"once", std::to_string(earlier_turns_)}});
  return request.dump();
}

void Table::on_created(std::string match) {
  if (!match_.empty()) return;
  match_ = std::move(match);
  ++trial_.report.matches;
  for (Bot& bot : bots_) bot.enter();
}

void Table::on_turn(int turn) {
  if (trial_.is_measuring) {
    ++trial_.client_turns;
    const std::chrono::duration<float, std::milli> waited = Clock::now() - ordered_at_;
    if (turn == ordered_turn_) trial_.latencies_ms.push_back(waited.count());
  }
  move_on();
}

void Table::move_on() {
  const int turn = std::ranges::min_element(bots_, {}, &Bot::turn)->turn();
  if (turn == 0) return;
  turns_seen_ = turn - 1;
  const bool is_checking = std::ranges::any_of(bots_, &Bot::is_checking);
  if (turns_played() >= goal_turns_) {
    if (done_ && !is_checking) std::exchange(done_, {})();
  } else if (std::ranges::all_of(bots_, &Bot::is_finished)) {
    if (!is_checking) start_next_match();
  } else if (turn > ordered_turn_ && !is_pacing_) {
    // Turns that needed no orders count too, or the next match would hurry to make up for them.
    const Clock::time_point due = first_turn_at_ + pace() * turns_played();
    if (Clock::now() >= due) return give_orders();
    is_pacing_ = true;
    trial_.network.at(due, [this] {
      is_pacing_ = false;
      move_on();
    });
  }
}

void Table::start_next_match() {
  if (turns_seen_ == 0)
    throw std::runtime_error("match " + match_ + " ended before its first turn");
  earlier_turns_ += std::exchange(turns_seen_, 0);
  ordered_turn_ = 0;
  match_.clear();
  for (Bot& bot : bots_) bot.leave();
  bots_.front().enter();
}

void Table::give_orders() {
  bool any_ordered = false;
  for (Bot& bot : bots_) any_ordered |= bot.give_orders();
  if (!any_ordered) return;
  ordered_turn_ = turns_seen_ + 1;
  ordered_at_ = Clock::now();
}

}  // namespace wreckon::loadtest
