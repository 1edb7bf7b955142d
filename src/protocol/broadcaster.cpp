#include "wreckon/protocol/broadcaster.hpp"

#include <algorithm>

#include "animation.hpp"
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
  nav::AtlasPtr atlas;  ///< keeps the scenes' names alive
  int turn = 0;
  bool seed_is_public = false;
  wire::Scene whole;
  std::vector<wire::Scene> in_fog;  ///< by seat; empty where everyone sees the whole
  std::vector<wire::You> you;       ///< by seat

  Told(const game::Match& match, const sim::Sight& sight, std::span<const Occupant> occupants,
       bool with_seed)
      : atlas(match.atlas()),
        turn(match.turn()),
        seed_is_public(with_seed),
        whole(wire::scene_of(match, sight.everything(), occupants, with_seed)) {
    you.reserve(match.seats().size());
    for (const game::Seat& seat : match.seats()) {
      you.push_back(wire::you_of(match, you.size()));
      if (sight.fogged()) {
        in_fog.push_back(wire::scene_of(match, sight.from(seat.cars), occupants, with_seed));
      }
    }
  }

  const wire::Scene& scene_for(Viewer viewer) const {
    return viewer && !in_fog.empty() ? in_fog[*viewer] : whole;
  }

  Head head_in_fog(Occasion occasion, const sim::Sight& sight, const Told& next,
                   std::size_t seat) const {
    sim::Outcome visible;
    if (occasion.outcome != nullptr) {
      const std::vector<CarId>& eyes = occasion.match.seats()[seat].cars;
      visible = visible_part(*occasion.outcome, occasion.match.rules(), sight.from(eyes), eyes);
      occasion.outcome = &visible;
    }
    return head_of(occasion, in_fog[seat], next.in_fog[seat]);
  }

  Broadcast catch_up(const Occasion& occasion) {
    const game::Match& match = occasion.match;
    const sim::Sight sight(match.world(), match.rules());
    Told next(match, sight, occasion.room.occupants, seed_is_public);

    Broadcast broadcast;
    Head shared;
    if (!sight.fogged() || occasion.room.watched) {
      shared = head_of(occasion, whole, next.whole);
      broadcast.spectators = push_of(occasion, shared);
    }
    broadcast.seats.reserve(you.size());
    for (std::size_t seat = 0; seat < you.size(); ++seat) {
      if (sight.fogged()) shared = head_in_fog(occasion, sight, next, seat);
      broadcast.seats.push_back(push_of(occasion, shared, you[seat], next.you[seat]));
    }
    *this = std::move(next);
    return broadcast;
  }
};

Broadcaster::Broadcaster(const game::Match& match, std::span<const Occupant> occupants,
                         bool seed_is_public)
    : told_(std::make_unique<Told>(match, sim::Sight(match.world(), match.rules()), occupants,
                                   seed_is_public)) {}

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
  out.key("state");
  out.open('{');
  out.members(told_->scene_for(viewer));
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
