#include "wreckon/protocol/broadcaster.hpp"

#include <algorithm>
#include <numeric>

#include "animation.hpp"
#include "fog.hpp"
#include "merge_patch.hpp"
#include "orders.hpp"

namespace wreckon::protocol {
namespace {

constexpr std::size_t usual_bytes_per_car = 256;
constexpr std::string_view end_of_patch = "}}";

/// A push as far as the end of its scene's patch, where a seat's `you` may follow.
struct Head {
  std::shared_ptr<const std::string> text;
  bool patch_is_empty = true;
};

/// Why viewers are being told something: a turn, if there is an `outcome`, or else an update.
struct Occasion {
  const game::Match& match;
  const Room& room;
  const sim::Outcome* outcome = nullptr;
  int turn = 0;
};

void write_remaining(JsonWriter& out, std::optional<int> remaining_ms) {
  if (remaining_ms) {
    out.member("remaining_ms", *remaining_ms);
  } else {
    out.member("remaining_ms", std::nullopt);
  }
}

Head head_of(const Occasion& occasion, const wire::Scene& before, const wire::Scene& after) {
  const bool is_turn = occasion.outcome != nullptr;
  JsonWriter out = is_turn
                       ? begin_message("turn", {}, usual_bytes_per_car * after.cars.items.size())
                       : begin_message("update");
  if (is_turn) out.member("turn", occasion.turn);
  write_remaining(out, occasion.room.remaining_ms);
  if (is_turn) {
    write_animation(out, before, after, *occasion.outcome, occasion.match.atlas()->catalogue());
  }
  out.key("patch");
  out.open('{');
  patch_members(out, before, after);
  const bool patch_is_empty = !out.ends_with_comma();
  return {std::make_shared<const std::string>(std::move(out).finish()), patch_is_empty};
}

Push push_of(const Occasion& occasion, const Head& head) {
  if (head.patch_is_empty && occasion.outcome == nullptr) return {};
  return {head.text, std::string(end_of_patch)};
}

Push push_of(const Occasion& occasion, const Head& head, const wire::You& before,
             const wire::You& after) {
  if (before == after) return push_of(occasion, head);
  JsonWriter out;
  if (!head.patch_is_empty) out.open(',');
  patch_member(out, "you", before, after);
  return {head.text, std::move(out).finish().append(end_of_patch)};
}

}  // namespace

struct Broadcaster::Told {
  nav::AtlasPtr atlas;  ///< keeps the scene's names alive
  int turn = 0;
  bool seed_is_public = false;
  wire::Scene whole;
  std::vector<wire::You> you;             ///< by seat
  std::vector<wire::Sighting> sightings;  ///< by seat; empty where everyone sees the whole

  Told(const game::Match& match, std::span<const Occupant> occupants, bool with_seed)
      : atlas(match.atlas()),
        turn(match.turn()),
        seed_is_public(with_seed),
        whole(wire::scene_of(match, occupants, with_seed)) {
    you.reserve(match.seats().size());
    while (you.size() < match.seats().size()) you.push_back(wire::you_of(match, you.size()));
  }

  /// Notes what each seat can see, and returns the same in full.
  std::vector<sim::View> look_through_fog(const game::Match& match) {
    if (!match.rules().sight_m) return {};
    const sim::Sight sight(match.world(), match.rules());
    auto views =
        wire::each(match.seats(), [&](const game::Seat& seat) { return sight.from(seat.cars); });
    sightings = wire::each(views, wire::sighting_of);
    return views;
  }

  void write_scene(JsonWriter& out, Viewer viewer) const {
    if (!viewer || sightings.empty()) return out.members(whole);
    std::vector<std::size_t> every_seat(you.size());
    std::iota(every_seat.begin(), every_seat.end(), 0);
    out.members(wire::seen_part(whole, sightings[*viewer], every_seat));
  }

  std::vector<Head> heads_in_fog(const Occasion& occasion, const Told& next,
                                 std::span<const sim::View> views) const {
    const wire::SeatChanges changes(whole, next.whole);
    std::vector<Head> heads(views.size());
    for (std::size_t seat = 0; seat < views.size(); ++seat) {
      Occasion seen = occasion;
      sim::Outcome visible;
      if (occasion.outcome != nullptr) {
        visible = visible_part(*occasion.outcome, occasion.match.rules(), views[seat],
                               occasion.match.seats()[seat].cars);
        seen.outcome = &visible;
      }
      const std::vector<std::size_t> seats = changes.seen_by(sightings[seat], next.sightings[seat]);
      heads[seat] = head_of(seen, wire::seen_part(whole, sightings[seat], seats),
                            wire::seen_part(next.whole, next.sightings[seat], seats));
    }
    return heads;
  }

  Broadcast catch_up(const Occasion& occasion) {
    Told next(occasion.match, occasion.room.occupants, seed_is_public);
    next.whole.starter = occasion.room.status.starter;
    next.whole.rematch = occasion.room.status.rematch;
    next.whole.paused = wire::if_true(occasion.room.status.paused);
    const std::vector<sim::View> views = next.look_through_fog(occasion.match);
    const bool is_fogged = !views.empty();
    const std::vector<Head> own =
        is_fogged ? heads_in_fog(occasion, next, views) : std::vector<Head>{};

    Broadcast broadcast;
    Head shared;
    if (!is_fogged || occasion.room.watched) {
      shared = head_of(occasion, whole, next.whole);
      broadcast.spectators = push_of(occasion, shared);
    }
    broadcast.seats.reserve(you.size());
    for (std::size_t seat = 0; seat < you.size(); ++seat) {
      broadcast.seats.push_back(
          push_of(occasion, is_fogged ? own[seat] : shared, you[seat], next.you[seat]));
    }
    *this = std::move(next);
    return broadcast;
  }
};

Broadcaster::Broadcaster(const game::Match& match, std::span<const Occupant> occupants,
                         bool seed_is_public)
    : told_(std::make_unique<Told>(match, occupants, seed_is_public)) {
  told_->look_through_fog(match);
}

Broadcaster::Broadcaster(Broadcaster&& other) noexcept = default;
Broadcaster& Broadcaster::operator=(Broadcaster&& other) noexcept = default;
Broadcaster::~Broadcaster() = default;

std::string Broadcaster::snapshot(Viewer viewer, const SnapshotHeader& header,
                                  const RequestId& id) const {
  const wire::You* you = viewer ? &told_->you[*viewer] : nullptr;
  std::vector<wire::Orders> own_orders;
  for (const game::PlayerOrders& orders : header.orders) {
    if (you != nullptr && std::ranges::count(you->cars, wire::Id(orders.car)) > 0) {
      own_orders.push_back(wire::orders_of(orders));
    }
  }

  JsonWriter out = begin_message("snapshot", id);
  out.member("match", header.match);
  out.member("turn", told_->turn);
  if (you != nullptr) out.member("car", you->cars.front());
  write_remaining(out, header.remaining_ms);
  out.member("orders", own_orders);
  out.member("awaited", wire::each(header.awaited, seat_name));
  out.member("deadline_ms", header.deadline_ms);
  out.member("slow", wire::if_true(header.is_slow));
  if (header.missed_turns > 0) out.member("missed", header.missed_turns);
  out.key("state");
  out.open('{');
  told_->write_scene(out, viewer);
  if (you != nullptr) out.member("you", *you);
  out.close('}');
  return end_message(std::move(out));
}

Broadcast Broadcaster::turn(const game::Match& match, const sim::Outcome& outcome,
                            const Room& room) {
  return told_->catch_up({match, room, &outcome, told_->turn});
}

Broadcast Broadcaster::update(const game::Match& match, const Room& room) {
  return told_->catch_up({match, room});
}

}  // namespace wreckon::protocol
