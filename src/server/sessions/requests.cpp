#include "sessions/requests.hpp"

#include "matches/creation.hpp"
#include "sessions/accounts.hpp"
#include "sessions/creating.hpp"
#include "sessions/joining.hpp"
#include "sessions/lobby.hpp"
#include "wreckon/game/preview.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {
namespace {

namespace request = protocol::request;

// What the dearer requests count as, toward a connection's rate.
constexpr double content_cost = 10;
constexpr double overlay_cost = 100;
// A route, or a long list of moves, may take a hundred times as long as one move.
constexpr std::chrono::microseconds preview_time_that_costs_a_request{200};

template <class... Kinds>
bool is_one_of(const protocol::Request& asked) {
  return (std::holds_alternative<Kinds>(asked) || ...);
}

/// The change, and any turn that was asked for, is pushed first.
void reply_once_told(Session& session) {
  Room* const room = session.room;
  if (room != nullptr && (room->has_untold_changes() || room->is_busy() || room->owes_turn())) {
    return session.wait_for(*room, [&session] { reply_once_told(session); });
  }
  session.reply_after(room != nullptr ? room->pending_write() : nullptr, protocol::message::Done{});
}

/// The session's room, if it is in one, is not busy.
struct RequestHandler {
  void operator()(const request::Hello& hello) const { greet(session, hello); }
  void operator()(request::Ping /*ping*/) const {
    session.reply_after(nullptr, protocol::message::Pong{});
  }
  void operator()(const request::List& page) const { list(session, page); }
  void operator()(const request::Matches& own) const { list_own_matches(session, own.page); }
  void operator()(request::Rematch /*rematch*/) const { rematch(session, room()); }
  void operator()(const request::QuickPlay& asked) const { quick_play(session, asked); }
  void operator()(request::Create& wish) const { create(session, std::move(wish)); }
  void operator()(const request::Join& join) const {
    enter(session, {.match = join.match,
                    .invitation = join.invite.value_or(""),
                    .wants_seat = true,
                    .loadout = join.loadout,
                    .chosen_name = join.name,
                    .team = join.team});
  }
  void operator()(const request::Watch& watch) const {
    enter(session, {.match = watch.match, .invitation = watch.invite.value_or("")});
  }
  void operator()(request::Start /*start*/) const { start(session); }

  void operator()(request::Sync /*sync*/) const {
    const Room& own = room();
    session.services().health.require_ready();
    reply_with_snapshot(session, own.id());
  }

  void operator()(request::Leave /*leave*/) const { go_out(&Seats::leave); }
  void operator()(request::StepOut /*step_out*/) const { go_out(&Seats::step_out); }

  void operator()(request::Resign /*resign*/) const {
    room().seats().resign(session);
    reply_once_told(session);
  }

  void operator()(request::Missed /*missed*/) const {
    Room& own = room();
    if (!session.seat) throw Refusal("not_seated", "no turns are kept for a spectator");
    session.services().health.require_ready();
    std::string reply = own.missed(*session.seat, session.request_id());
    session.allowance().charge_for_size(reply.size());
    session.reply_with(std::move(reply));
  }

  void operator()(const request::Chat& chat) const {
    const Identity& identity = session.identity();
    room().say({session, identity.player, identity.name, session.owner()}, chat);
    session.reply(protocol::message::Done{});
  }

  void operator()(request::Pause /*pause*/) const { play_back(Playback::pause); }
  void operator()(request::Resume /*resume*/) const { play_back(Playback::play); }
  void operator()(request::Step /*step*/) const { play_back(Playback::step); }

  // A car's one order a turn is free, however fast the turns come.
  void operator()(request::Orders& orders) const {
    const bool is_free = session.room != nullptr && room().seats().awaits(session, orders);
    if (!is_free) session.allowance().require_within();
    const protocol::message::Ack ack{orders.turn};
    const store::WorkingOn working(room().lease());
    room().seats().order(session, std::move(orders));
    if (is_free) session.allowance().refund();
    session.reply_after(room().pending_write(), ack);
  }

  // So is its one look at moves, since a bot needs that to give the order.
  void operator()(request::Preview& asked) const {
    const bool seeks_route = !asked.orders.move && asked.moves.empty();
    const bool is_free = !seeks_route && session.seat && take_free_preview();
    is_free ? session.allowance().refund() : session.allowance().require_within();
    asked.orders.car = room().seats().car_of(session, asked.orders.car);
    const bool is_quick = asked.orders.move.has_value();
    auto write = [match = room().share_match(), lease = room().lease(),
                  preview = std::move(asked)](const protocol::RequestId& id) {
      const store::WorkingOn working(lease);
      const game::PlayerOrders& orders = preview.orders;
      return preview.moves.empty()
                 ? protocol::write_preview(orders, match->preview(orders), id)
                 : protocol::write_previews(
                       orders.car, game::preview_moves(*match, orders.car, preview.moves), id);
    };
    if (!is_quick) return write_slowly(std::move(write), !is_free);
    session.deliver({nullptr, write(session.request_id()), room().pending_write()});
  }

  void operator()(const request::Map& map) const {
    const nav::AtlasPtr shown = atlas(map.name);
    session.allowance().charge(content_cost);
    write_slowly([&texts = session.services().texts, shown](const protocol::RequestId& id) {
      return texts.use([&](protocol::ContentTexts& cache) { return cache.map(*shown, id); });
    });
  }

  void operator()(request::Catalogue /*catalogue*/) const {
    auto catalogue = session.services().library->catalogue();
    if (session.room != nullptr) catalogue = {room().atlas(), &room().atlas()->catalogue()};
    session.allowance().charge(content_cost);
    write_slowly([&texts = session.services().texts, catalogue](const protocol::RequestId& id) {
      return texts.use(
          [&](protocol::ContentTexts& cache) { return cache.catalogue(*catalogue, id); });
    });
  }

  void operator()(const request::Overlay& overlay) const {
    const nav::AtlasPtr shown = atlas(overlay.name);
    if (overlay.drivers == true && !room().match().seats().empty()) {
      throw Refusal("forbidden", "drivers' decisions are shown only in matches with no players");
    }
    if (overlay.drivers) session.wants_decisions = *overlay.drivers;
    session.allowance().charge(overlay_cost);
    write_slowly([shown, overlay](const protocol::RequestId& id) {
      return protocol::write_overlay(*shown, overlay, id);
    });
  }

  bool take_free_preview() const {
    const game::Match& match = room().match();
    return session.allowance().take_free_preview(match.turn(),
                                                 match.seats()[*session.seat].cars.size());
  }

  void go_out(void (Seats::*how)(Member&)) const {
    Room& left = room();
    (left.seats().*how)(session);
    const bool is_ready = session.services().health.is_ready();
    session.reply_after(is_ready ? left.pending_write() : nullptr, protocol::message::Left{});
  }

  void play_back(Playback playback) const {
    Room& own = room();
    if (!own.match().seats().empty() || own.header().creator != session.identity().player) {
      throw Refusal("forbidden",
                    "only the creator of a match with no players may pause or step it");
    }
    require_running(own.match());
    session.services().health.require_ready();
    own.set_playback(playback);
    reply_once_told(session);
  }

  Room& room() const {
    if (session.room == nullptr) refuse_outside_match();
    return *session.room;
  }

  nav::AtlasPtr atlas(const std::optional<std::string>& name) const {
    return name ? atlas_named(session.services(), *name) : room().atlas();
  }

  /// For a reply that may take any time to write.
  template <class Write>
  void write_slowly(Write write, bool counts_toward_rate = false) const {
    const auto text = std::make_shared<std::string>();
    const bool may_tell = session.room != nullptr && session.services().health.is_ready();
    session.compute(
        [text, write = std::move(write), id = session.request_id()] { *text = write(id); },
        [&asker = session, text, counts_toward_rate,
         after = may_tell ? room().pending_write() : nullptr](net::Duration took) {
          if (counts_toward_rate)
            asker.allowance().charge(took / preview_time_that_costs_a_request);
          asker.deliver({nullptr, std::move(*text), after});
        });
  }

  Session& session;
};

}  // namespace

void handle(Session& session, protocol::Request& asked) {
  if (!is_one_of<request::Orders, request::Preview>(asked)) session.allowance().require_within();
  if (session.identity().player.empty() && !is_one_of<request::Hello, request::Ping>(asked)) {
    throw Refusal("hello_required", R"(first send {"type":"hello","protocol":1,"name":"..."})");
  }
  const bool needs_no_room =
      is_one_of<request::Ping, request::List, request::Matches, request::Create>(asked);
  if (needs_no_room || session.room == nullptr || !session.room->is_busy_for(session)) {
    return std::visit(RequestHandler{session}, asked);
  }
  session.wait_for(*session.room,
                   [&session, later = std::move(asked)]() mutable { handle(session, later); });
}

}  // namespace wreckon::server
