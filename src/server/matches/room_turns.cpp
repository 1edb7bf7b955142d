#include <fmt/format.h>

#include <algorithm>

#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/session.hpp"
#include "status/log.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {
namespace {

std::string describe_orders(const OpenOrders& all) {
  std::string text;
  for (const game::PlayerOrders& orders : all) {
    text += fmt::format(" [car {}", orders.car);
    if (orders.move) {
      text += fmt::format(" steer {} throttle {}", orders.move->steer, orders.move->throttle);
    }
    for (const Vec2 point : orders.via) text += fmt::format(" via {},{}", point.x, point.y);
    for (const sim::Shot& shot : orders.fire) {
      text += fmt::format(" fire {} at {}", shot.weapon, shot.target.value_or(0));
    }
    text += ']';
  }
  return text;
}

}  // namespace

void Room::claim(const Session& session, game::PlayerOrders& orders) const {
  if (!session.seat) throw Refusal("not_seated", "a spectator has no car");
  services_.health.require_ready();
  if (is_closing_) throw Refusal("not_running", "the match is finished");
  if (match_.phase() != game::Phase::running) {
    throw Refusal("not_running", fmt::format("the match is {}", name_of(match_.phase())));
  }
  const std::vector<CarId>& own = match_.seats()[*session.seat].cars;
  if (orders.car == 0) orders.car = own.front();
  if (std::ranges::find(own, orders.car) == own.end()) {
    throw Refusal("not_your_car", fmt::format("you do not drive car {}", orders.car));
  }
}

void Room::order(Session& session, protocol::request::Orders request) {
  const store::WorkingOn working(lease_);
  claim(session, request.orders);
  if (request.turn != match_.turn()) {
    throw Refusal("stale_turn", fmt::format("these orders are for turn {}, and turn {} is open",
                                            request.turn, match_.turn()));
  }
  match_.check(request.orders);

  // A car's one order a turn is free, however fast the turns come.
  if (book_.accept(request.orders)) session.allowance().earn(1);
  unsaved_orders_.push_back(std::move(request.orders));
  outbox_.hold();
  outbox_.send(session, nullptr,
               protocol::write_message(protocol::message::Ack{request.turn}, session.request_id()));
  if (book_.wait() == OrderBook::Wait::for_nothing) return play_turn();
  if (unsaved_orders_.size() == 1) save_orders_soon();
  schedule_turn();
}

void Room::preview(Session& session, game::PlayerOrders orders) {
  const store::WorkingOn working(lease_);
  claim(session, orders);
  outbox_.send(session, nullptr,
               protocol::write_preview(orders, match_.preview(orders), session.request_id()));
}

void Room::offer(nav::AtlasPtr atlas) {
  if (match_.phase() == game::Phase::finished) return;
  const std::string& name = atlas->map().name;
  next_atlas_ = nullptr;
  if (atlas->map().version == match_.atlas()->map().version) return;
  if (const auto objection = match_.objection_to(atlas->map())) {
    log::warn("match {} stays on the old version of {}: {}", id(), name, *objection);
    return announce(
        {"map_refused", "this match stays on the old version: " + *objection, {}, name});
  }
  next_atlas_ = std::move(atlas);
}

void Room::open_turn() {
  if (match_.phase() != game::Phase::running) return;
  clock_.open();
  schedule_turn();
}

void Room::schedule_turn() {
  if (match_.phase() != game::Phase::running) return clock_.stop();
  clock_.wait(book_.wait());
}

void Room::play_turn() {
  if (!services_.health.is_ready() || is_closing_) return;
  const store::WorkingOn working(lease_);
  const int turn = match_.turn();
  const Time began = clock_.restart();
  game::Inputs inputs{book_.take(), std::exchange(next_atlas_, nullptr)};
  try {
    resolve_turn(inputs, began);
  } catch (const std::exception& error) {
    return fail(error.what(), turn, inputs);
  }
  book_.expect(match_, seating_.holders());
  outbox_.then([this, began] {
    // Not left to the end of the pass, since a commit releases many matches' turns at once.
    for (Session* member : seating_.members()) member->flush();
    services_.metrics.turn_sent(net::Clock::now() - began);
    open_turn();
  });
  if (match_.phase() != game::Phase::finished) return;
  log::debug("match {} finished after {} turns: {}", id(), turn, match_.result()->reason);
  expiry_timer_.cancel();
  review_expiry();
}

void Room::resolve_turn(game::Inputs& inputs, Time began) {
  auto finished = [this, since = began](TurnPhase phase) mutable {
    const Time now = net::Clock::now();
    services_.metrics.time_spent(phase, now - std::exchange(since, now));
  };
  const int turn = match_.turn();
  if (history_ && turn == 1) {
    history_->open_history(match_, broadcaster_.snapshot(protocol::spectator, {id()}));
  }
  const bool explain = std::ranges::any_of(seating_.members(), &Session::wants_decisions);
  std::vector<ai::Explanation> explanations;
  const sim::Outcome outcome = match_.advance(inputs, explain ? &explanations : nullptr);
  if (inputs.new_atlas != match_.atlas()) inputs.new_atlas = nullptr;
  finished(TurnPhase::simulate);

  const protocol::Broadcast broadcast = broadcaster_.turn(match_, outcome, surroundings());
  finished(TurnPhase::encode);

  if (history_) {
    history_->add_turn(turn, inputs);
    history_->add_message(match_, broadcast.spectators);
  }
  checkpoint(match_.phase() == game::Phase::finished);
  finished(TurnPhase::save);

  if (explain) tell_decisions(turn, explanations);
  tell_members(broadcast);
}

void Room::fail(const std::string& cause, int turn, const game::Inputs& inputs) {
  const ContentVersions content = versions_of(*match_.atlas());
  log::error(
      "match {} failed in turn {}: {}; build {}, map {} {}, catalogue {}, mode {}, {} cars, "
      "seed {}, orders:{}",
      id(), turn, cause, this_build(), content.map_name, content.map, content.catalogue,
      name_of(*match_.setup().mode), *match_.setup().cars, match_.seed(),
      describe_orders(inputs.orders));
  services_.metrics.match_failed();
  // Its state may be half changed, so none of that is sent or stored. The orders are.
  unsaved_orders_ = inputs.orders;
  note_orders();
  announce({"match_failed", "this match was ended by a fault in the server, which has logged it"});
  close();
}

}  // namespace wreckon::server
