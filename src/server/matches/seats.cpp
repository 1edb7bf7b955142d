#include "matches/seats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace wreckon::server {

using game::Phase;

Seats::Seats(MatchServices& services, const net::Loop& loop, Observer& observer,
             const Header& header, LiveMatch& live, Seating seating, OpenOrders orders)
    : services_(services),
      loop_(loop),
      observer_(observer),
      header_(header),
      live_(live),
      seating_(std::move(seating)),
      waiting_room_(header, services.settings.time_outs, seating_, loop.now(),
                    services.system.unix_time_us()),
      has_vanished_(seating_.holders().size()) {
  seating_.restart_absences(loop.now());
  for (game::PlayerOrders& given : orders) book_.accept(std::move(given));
}

// ---- How things stand

void Seats::review() {
  phase_ = match().phase();
  const std::vector<SeatHolder>& holders = seating_.holders();
  // With nobody else there, no one is kept waiting by those who have vanished.
  const bool has_company = std::ranges::any_of(
      seating_.members(), [](const Member* member) { return member->seat.has_value(); });
  has_absent_player_ = false;
  book_.expect_nobody();
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    if (!holders[seat].is_playing()) continue;
    has_absent_player_ |= seating_.member_in(seat) == nullptr;
    if (!(has_company && has_vanished_[seat])) book_.expect(match(), seat);
  }
  plan();
}

std::vector<std::string> Seats::awaited_players() const {
  std::vector<std::string> players;
  for (const std::size_t seat : book_.awaited_seats()) {
    players.push_back(seating_.holders()[seat].player);
  }
  return players;
}

std::vector<std::size_t> Seats::missing_the_turn() const {
  std::vector<std::size_t> seats;
  for (std::size_t seat = 0; seat < seating_.holders().size(); ++seat) {
    const bool is_expected_back = header_.is_slow() || seating_.holders()[seat].stepped_out;
    if (is_expected_back && seating_.absent_since(seat)) seats.push_back(seat);
  }
  return seats;
}

std::vector<std::size_t> Seats::just_back() const {
  constexpr std::chrono::seconds time_to_read{10};
  std::set<std::size_t> seats;
  for (const MissedTurn& kept : live_.missed().all()) {
    const std::optional<net::Time> since = seating_.present_since(kept.seat);
    if (since && loop_.now() < *since + time_to_read) seats.insert(kept.seat);
  }
  return {seats.begin(), seats.end()};
}

void Seats::note_lasting_change() {
  if (match().phase() == Phase::waiting && waiting_room_.is_complete()) begin();
  observer_.on_change(Change::lasting);
}

// ---- Time

Due Seats::vanishes_at(std::size_t seat) const {
  if (phase_ == Phase::waiting) return waiting_room_.release_due(seat);
  const std::optional<net::Time> since = seating_.absent_since(seat);
  const SeatHolder& holder = seating_.holders()[seat];
  if (!since || has_vanished_[seat] || !holder.is_playing()) return std::nullopt;
  const bool is_worth_the_wait =
      header_.is_slow() || header_.deadline_ms == 0 || holder.stepped_out;
  if (is_worth_the_wait || phase_ != Phase::running) return std::nullopt;
  return *since + std::chrono::milliseconds(services_.settings.time_outs.vanished_ms);
}

void Seats::plan() {
  due_.reset();
  if (phase_ == Phase::waiting) {
    due_ = earliest({waiting_room_.creator_gone_due(), waiting_room_.start_due()});
  }
  for (std::size_t seat = 0; seat < has_vanished_.size(); ++seat) {
    due_ = earliest({due_, vanishes_at(seat)});
  }
}

void Seats::act_on_time() {
  const net::Time now = loop_.now();
  const bool is_waiting = phase_ == Phase::waiting;
  bool is_lasting = false;
  for (std::size_t seat = 0; seat < has_vanished_.size(); ++seat) {
    if (!has_come(vanishes_at(seat), now)) continue;
    is_waiting ? give_up(seat) : void(has_vanished_[seat] = true);
    is_lasting = is_waiting;
  }
  if (has_come(waiting_room_.creator_gone_due(), now)) waiting_room_.on_creator_gone();
  if (is_waiting && has_come(waiting_room_.start_due(), now)) {
    const bool is_deserted = seating_.free_seats().size() == seating_.holders().size();
    return is_deserted && header_.is_quick_play() ? end("abandoned") : start();
  }
  observer_.on_change(is_lasting ? Change::lasting : Change::presence);
  review();
}

void Seats::allow_for_return() {
  seating_.restart_absences(loop_.now());
  waiting_room_.allow_for_return(loop_.now());
  plan();
}

// ---- Coming

TriedEntry Seats::try_entry(const Entry& entry) const {
  TriedEntry tried;
  try {
    services_.health.require_ready();
    tried.place = place_for(entry, services_, header_, match(), seating_);
  } catch (const Refusal& refusal) {
    tried.refusal.emplace(refusal);
  }
  if (!tried.place || phase_ != Phase::waiting) return tried;
  tried.loadout = entry.loadout;
  const std::optional<std::size_t> own = seating_.seat_of(entry.player);
  if (!tried.loadout && own && own != tried.place) tried.loadout = seating_.holders()[*own].loadout;
  return tried;
}

void Seats::admit(Member& member, const Entry& entry, const TriedEntry& tried) {
  const protocol::Viewer seat = tried.place;
  if (tried.refitted) live_.edit() = std::move(*tried.refitted);
  if (member.room != nullptr) disconnect(member);
  const std::optional<std::size_t> own = seat ? seating_.seat_of(entry.player) : std::nullopt;
  if (own && seating_.member_in(*own) != nullptr) disconnect(*seating_.member_in(*own));
  seating_.add(member, seat, loop_.now());
  const bool is_its_creator = entry.player == header_.creator;
  if (is_its_creator) {
    creator_ = &member;
    waiting_room_.on_creator_came();
    plan();
  }
  const bool is_waiting = phase_ == Phase::waiting;
  if (!seat)
    return observer_.on_change(is_its_creator && is_waiting ? Change::presence : Change::none);
  if (phase_ == Phase::finished) return observer_.on_change(Change::presence);

  const SeatHolder before = own ? seating_.holders()[*own] : SeatHolder{};
  SeatHolder holder = before;
  holder.player = entry.player;
  holder.left = holder.stepped_out = false;
  if (is_waiting && entry.chosen_name)
    holder.has_chosen_name = true, holder.name = *entry.chosen_name;
  if (!holder.has_chosen_name) holder.name = entry.name;
  if (tried.loadout) holder.loadout = tried.loadout;
  const bool is_same =
      !is_waiting && !before.left && !before.stepped_out && before.name == holder.name;
  if (own && own != seat) clear(*own);
  seating_.assign(*seat, std::move(holder), loop_.now());
  if (has_vanished_[*seat] || !is_same) {
    has_vanished_[*seat] = false;
    return note_lasting_change();
  }
  observer_.on_change(Change::presence);
}

bool Seats::hold(const std::string& player, const std::string& name) {
  if (phase_ != Phase::waiting) return false;
  if (seating_.seat_of(player)) return true;
  const std::vector<std::size_t> free = seating_.free_seats();
  if (free.empty() || has_come(waiting_room_.start_time(), loop_.now())) return false;
  seating_.assign(free.front(), {.player = player, .name = name, .left = true}, loop_.now());
  note_lasting_change();
  return true;
}

void Seats::cancel_hold(const std::string& player) {
  const std::optional<std::size_t> seat = seating_.seat_of(player);
  if (phase_ != Phase::waiting || !seat || !seating_.holders()[*seat].left) return;
  give_up(*seat);
  note_lasting_change();
}

void Seats::start(const std::string& player) {
  services_.health.require_ready();
  if (player != header_.creator &&
      (phase_ != Phase::waiting || player != waiting_room_.starter())) {
    throw Refusal("forbidden", R"(only its creator, or its "starter", may start a match)");
  }
  start();
}

void Seats::start() {
  if (phase_ != Phase::waiting) throw Refusal("already_started", "this match is no longer waiting");
  begin();
  note_lasting_change();
}

void Seats::begin() {
  std::vector<std::size_t> empty;
  for (std::size_t seat = 0; seat < seating_.holders().size(); ++seat) {
    const SeatHolder& holder = seating_.holders()[seat];
    // Nobody is in a match that they have not agreed to, unless the backend has entered them.
    if (holder.left && !holder.reserved) clear(seat);
    if (holder.player.empty()) empty.push_back(seat);
  }
  live_.edit().start(empty);
  observer_.on_begun();
}

// ---- Going

void Seats::disconnect(Member& member) {
  const bool was_seated = member.seat.has_value();
  seating_.remove(member, loop_.now());
  if (is_creator(member)) {
    creator_ = nullptr;
    waiting_room_.on_creator_went(loop_.now());
  }
  if (phase_ == Phase::waiting) plan();
  observer_.on_member_gone();
  observer_.on_change(was_seated ? Change::presence : Change::none);
}

void Seats::remove_everyone() {
  creator_ = nullptr;
  while (!seating_.members().empty()) seating_.remove(*seating_.members().back(), loop_.now());
}

void Seats::leave(Member& member) {
  const protocol::Viewer seat = phase_ == Phase::finished ? protocol::spectator : member.seat;
  if (seat) services_.health.require_ready();
  const bool was_creator = is_creator(member);
  disconnect(member);
  if (was_creator && phase_ == Phase::waiting) {
    waiting_room_.on_creator_gone();
    observer_.on_change(Change::presence);
  }
  if (!seat) return;
  give_up(*seat);
  note_lasting_change();
}

void Seats::step_out(Member& member) {
  const protocol::Viewer seat = phase_ == Phase::running ? member.seat : protocol::spectator;
  if (seat) services_.health.require_ready();
  disconnect(member);
  if (!seat || header_.is_slow()) return;
  SeatHolder holder = seating_.holders()[*seat];
  holder.stepped_out = true;
  seating_.assign(*seat, std::move(holder), loop_.now());
  note_lasting_change();
}

void Seats::resign(const Member& member) {
  if (member.seat && seating_.holders()[*member.seat].resigned) return;
  car_of(member, 0);
  for (const CarId car : match().seats()[*member.seat].cars) {
    book_.accept({.car = car, .resign = true});
  }
  SeatHolder holder = seating_.holders()[*member.seat];
  holder.resigned = true;
  seating_.assign(*member.seat, std::move(holder), loop_.now());
  note_lasting_change();
}

void Seats::expel(const std::string& player) {
  if (player == header_.creator && phase_ == Phase::waiting) {
    waiting_room_.on_creator_gone();
    observer_.on_change(Change::presence);
  }
  const std::optional<std::size_t> seat = seating_.seat_of(player);
  if (!seat || phase_ == Phase::finished) return;
  if (Member* const member = seating_.member_in(*seat)) member->dismiss(kicked_notice());
  clear(*seat);
  // Another player may yet take an open seat of a waiting match.
  if (SeatHolder holder = seating_.holders()[*seat]; holder.reserved || phase_ == Phase::running) {
    holder.kicked = player;
    seating_.assign(*seat, std::move(holder), loop_.now());
  }
  note_lasting_change();
}

void Seats::give_up(std::size_t seat) {
  SeatHolder holder = seating_.holders()[seat];
  if (phase_ == Phase::waiting && !holder.reserved) return clear(seat);
  holder.left = true;
  seating_.assign(seat, std::move(holder), loop_.now());
}

void Seats::clear(std::size_t seat) {
  const SeatHolder& holder = seating_.holders()[seat];
  if (holder.loadout && phase_ == Phase::waiting) live_.edit().equip(seat, {});
  seating_.assign(seat, {.reserved = holder.reserved}, loop_.now());
}

void Seats::end(const std::string& reason, std::vector<CarId> winners) {
  if (phase_ == Phase::finished) return;
  live_.edit().abandon(reason, std::move(winners));
  book_.take();
  note_lasting_change();
}

// ---- Orders

CarId Seats::car_of(const Member& member, CarId asked) const {
  if (!member.seat) throw Refusal("not_seated", "a spectator has no car");
  services_.health.require_ready();
  const CarId car = own_car(match(), *member.seat, asked);
  if (seating_.holders()[*member.seat].resigned) throw Refusal("bad_order", "you have resigned");
  return car;
}

bool Seats::awaits(const Member& member, const protocol::request::Orders& request) const {
  if (!member.seat || request.turn != match().turn()) return false;
  const CarId car = request.orders.car;
  return !book_.has_orders_for(car != 0 ? car : match().seats()[*member.seat].cars.front());
}

void Seats::order(const Member& member, protocol::request::Orders request) {
  request.orders.car = car_of(member, request.orders.car);
  if (request.turn != match().turn()) {
    throw Refusal("stale_turn", fmt::format("these orders are for turn {}, and turn {} is open",
                                            request.turn, match().turn()));
  }
  match().check(request.orders);
  book_.accept(request.orders);
  observer_.on_orders(std::move(request.orders));
}

}  // namespace wreckon::server
