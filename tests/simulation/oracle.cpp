#include "oracle.hpp"

#include "wreckon/core/codec.hpp"

namespace wreckon::simulation {

using game::Phase;

namespace {

/// Deadlines and paces up to this are over within the quiet time, and longer ones never are.
constexpr int longest_short_wait_ms = 1000;

bool plays_in(const Oracle::Stored& stored, const std::string& player) {
  return std::ranges::any_of(stored.saved.seats, [&](const server::SeatHolder& seat) {
    return seat.is_playing() && seat.player == player;
  });
}

}  // namespace

const Oracle::Stored* Oracle::read(const std::string& match) {
  const auto found = has_disk() ? store_->stored(match) : std::nullopt;
  if (!found) return nullptr;
  auto saved = decode<server::SavedMatch>(found->state);
  for (const std::string& note : found->notes) {
    std::ranges::move(decode<server::OpenOrders>(note), std::back_inserter(saved.orders));
  }
  auto restored = game::Match::restore(content_.library.find(saved.content.map_name), saved.state);
  return &last_read_.insert_or_assign(match, Stored{std::move(saved), std::move(restored)})
              .first->second;
}

template <class Test>
bool Oracle::is_durable(const std::string& match, Test test) {
  const auto known = last_read_.find(match);
  if (!has_disk() || (known != last_read_.end() && test(known->second))) return true;
  const Stored* const stored = read(match);
  return stored != nullptr && test(*stored);
}

void Oracle::on_created(const std::string& match, const Created& created) {
  matches_.try_emplace(match, created);
  if (!created.invitation.empty()) secrets_[created.invitation].insert(created.creator);
  if (!has_disk()) return;
  const Stored* const stored = read(match);
  timeline_.require(stored != nullptr, "not durable: match {} was created", match);
  if (stored != nullptr) secrets_[std::to_string(stored->match.seed())] = {};
}

void Oracle::on_seated(const std::string& match, const std::string& player,
                       const std::string& setup) {
  if (!setup.empty()) on_created(match, {std::string(server::quick_play_creator)});
  // A rematch has the same invitation, and tells it to whoever asks for one.
  const auto created = matches_.find(match);
  if (created != matches_.end()) secrets_[created->second.invitation].insert(player);
  const bool is_new = seats_known_[player].insert(match).second;
  if (!is_new || setup.empty()) return;
  for (const std::string& other : seats_known_[player]) {
    const Stored* const stored = other == match ? nullptr : read(other);
    if (stored == nullptr || stored->saved.header.quick_play != setup) continue;
    timeline_.require(stored->match.phase() != Phase::running || !plays_in(*stored, player) ||
                          seats_taken_back_.contains({other, player}) || is_over_for(player, other),
                      "seated twice: {} is in {} and {}", player, other, match);
  }
}

bool Oracle::is_over_for(const std::string& player, const std::string& match) const {
  for (Machine& machine : machines_) {
    if (!machine.is_up() || machine.services().worker_of(match) == nullptr) continue;
    return std::ranges::none_of(
        machine.services().directory.named(player), [&](const server::Row& row) {
          return row.id() == match && row.seats(player) && !row.is_finished();
        });
  }
  return false;
}

void Oracle::on_join_asked(const std::string& match, const std::string& player) {
  const Stored* const stored = read(match);
  if (stored != nullptr && !plays_in(*stored, player)) seats_taken_back_.emplace(match, player);
}

void Oracle::check_no_secret(std::string_view message, const std::string& player) {
  // Every secret is a long run of hexadecimal digits.
  constexpr std::size_t shortest_secret = 14;
  std::size_t begin = 0;
  for (std::size_t end = 0; end < message.size(); ++end) {
    const char letter = message[end];
    if ((letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'f')) continue;
    if (end - begin >= shortest_secret) {
      const auto secret = secrets_.find(std::string(message.substr(begin, end - begin)));
      timeline_.require(secret == secrets_.end() || secret->second.contains(player),
                        "a secret was told to {}: {}", player, message);
    }
    begin = end + 1;
  }
}

void Oracle::check_state(const std::string& match, int turn, const Json& state) {
  const Phase phase = *from_name<Phase>(state["phase"].get<std::string>());
  const auto is_as_far = [&](const Stored& stored) {
    return stored.match.turn() >= turn && stored.match.phase() >= phase;
  };
  timeline_.require(is_durable(match, is_as_far), "not durable: match {} is {} at turn {}", match,
                    name_of(phase), turn);
  if (state.contains("you") && state["rules"].contains("sight_m")) check_fog(state);
}

void Oracle::check_fog(const Json& state) {
  constexpr double longest_car_m = 20;
  const Json& cars = state["cars"];
  const auto place = [](const Json& car) { return Vec2{car["x"], car["y"]}; };
  for (const auto& [id, car] : cars.items()) {
    const auto is_near = [&, at = place(car)](const Json& own) {
      return cars.contains(own) && length(place(cars[own.get<std::string>()]) - at) <=
                                       state["rules"]["sight_m"].get<double>() + longest_car_m;
    };
    const Json& own = state["you"]["cars"];
    timeline_.require(std::any_of(own.begin(), own.end(), is_near),
                      "a secret was told: car {} is in the fog", id);
  }
}

void Oracle::check_ack(const std::string& match, int turn, CarId car, int order) {
  const auto has_order = [&](const Stored& stored) {
    const auto is_it = [&](const game::PlayerOrders& orders) {
      return orders.car == car &&
             (orders.resign || orders.move->steer >= steer_of(order) - steer_of(1) / 2);
    };
    return stored.match.turn() > turn || stored.match.phase() == Phase::finished ||
           (stored.match.turn() == turn && std::ranges::any_of(stored.saved.orders, is_it));
  };
  timeline_.require(is_durable(match, has_order), "not durable: car {}'s orders for turn {} of {}",
                    car, turn, match);
}

void Oracle::check_turn(const std::string& match, const std::string& seat, const Json& turn) {
  const int number = turn["turn"];
  const auto [earlier, is_new] = tracks_.try_emplace({match, seat, number}, turn["tracks"]);
  timeline_.require(is_new || earlier->second == turn["tracks"], "turn {} of {} has two contents",
                    number, match);
}

void Oracle::check_resigned(const std::string& match, const std::string& player) {
  const auto has_resigned = [&](const Stored& stored) {
    const auto seat = std::ranges::find(stored.saved.seats, player, &server::SeatHolder::player);
    return seat == stored.saved.seats.end() || seat->resigned;
  };
  timeline_.require(is_durable(match, has_resigned), "not durable: {} resigned from {}", player,
                    match);
}

void Oracle::check_is_gone(const std::string& match) {
  const Stored* const stored = read(match);
  timeline_.require(stored == nullptr || stored->match.phase() == Phase::finished,
                    "match {} is stored and unfinished, and was said to be unknown", match);
}

void Oracle::note_turns() {
  for (const auto& [id, created] : matches_) {
    const Stored* const stored = read(id);
    if (stored != nullptr) noted_turns_[id] = stored->match.turn();
  }
}

void Oracle::check_matches() {
  if (!has_disk()) return;
  for (const auto& [id, created] : matches_) {
    const Stored* const stored = read(id);
    timeline_.require(stored != nullptr, "match {} is lost", id);
    if (stored == nullptr) continue;
    check_goes_on(id, *stored);
    check_not_abandoned_early(id, *stored);
    for (const server::SeatHolder& seat : stored->saved.seats) {
      // A backend or a rematch may hold a seat for a player who can no longer come.
      if (seat.left && (seat.reserved || stored->match.phase() == Phase::waiting)) continue;
      timeline_.require(stored->match.phase() == Phase::finished || !is_revoked(seat.player),
                        "{} was revoked, and keeps a seat in {}", seat.player, id);
    }
  }
}

void Oracle::check_goes_on(const std::string& id, const Stored& stored) {
  const game::Match& match = stored.match;
  if (match.phase() != Phase::running || match.turn() > noted_turns_[id]) return;
  if (stored.saved.clock.is_stopped) return;
  bool awaits_player = false;
  for (std::size_t seat = 0; seat < match.seats().size(); ++seat) {
    for (const CarId car : match.seats()[seat].cars) {
      awaits_player |= stored.saved.seats[seat].is_playing() && match.takes_orders(car) &&
                       std::ranges::count(stored.saved.orders, car, &game::PlayerOrders::car) == 0;
    }
  }
  const int deadline_ms = stored.saved.header.deadline_ms;
  timeline_.require(awaits_player && (deadline_ms == 0 || deadline_ms > longest_short_wait_ms),
                    "stalled: match {} stays at turn {}", id, match.turn());
}

void Oracle::check_not_abandoned_early(const std::string& id, const Stored& stored) {
  const game::Match& match = stored.match;
  if (!match.result() || match.result()->reason != "abandoned") return;
  if (stored.saved.header.deadline_ms <= longest_short_wait_ms) return;
  for (std::size_t seat = 0; seat < match.seats().size(); ++seat) {
    const server::SeatHolder& holder = stored.saved.seats[seat];
    const bool was_open = holder.player.empty() && !match.seats()[seat].given_to_ai &&
                          removing_.empty() && !stored.saved.header.is_quick_play();
    timeline_.require(!holder.is_playing() && !was_open,
                      "abandoned early: match {}, whose deadline is long", id);
  }
}

}  // namespace wreckon::simulation
