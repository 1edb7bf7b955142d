#include "sessions/requests.hpp"

#include <cmath>

#include "matches/creation.hpp"
#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/accounts.hpp"
#include "sessions/lobby.hpp"
#include "sessions/session.hpp"
#include "wreckon/core/cpu_time.hpp"
#include "wreckon/protocol/content_texts.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server {
namespace {

namespace request = protocol::request;

// What the dearer requests count as, toward a connection's rate.
constexpr double content_cost = 10;
constexpr double overlay_cost = 100;
// A route may take a hundred times as long to find as a move does to try, on a thread that plays
// other matches too.
constexpr double route_us_that_cost_a_request = 200;

protocol::ContentTexts& content_texts() {
  thread_local protocol::ContentTexts texts;
  return texts;
}

struct RequestHandler {
  void operator()(const request::Hello& hello) const { greet(session, hello); }
  void operator()(request::Ping /*ping*/) const { session.reply(protocol::message::Pong{}); }
  void operator()(const request::List& page) const { list(session, page); }
  void operator()(const request::Create& wish) const { create(session, wish); }
  void operator()(const request::Join& join) const {
    enter(session, {join.match, join.invite.value_or(""), true, join.loadout});
  }
  void operator()(const request::Watch& watch) const {
    enter(session, {watch.match, watch.invite.value_or("")});
  }
  void operator()(request::Start /*start*/) const { start(session); }
  void operator()(request::Sync /*sync*/) const { room().sync(session); }
  void operator()(request::Orders& orders) const { room().order(session, std::move(orders)); }
  void operator()(request::Preview& preview) const {
    if (preview.orders.move) return room().preview(session, std::move(preview.orders));
    const double began_us = thread_cpu_us();
    room().preview(session, std::move(preview.orders));
    session.allowance().charge(
        std::floor((thread_cpu_us() - began_us) / route_us_that_cost_a_request));
  }
  void operator()(request::Leave /*leave*/) const {
    leave(session, room(), [&left = session] { left.reply(protocol::message::Left{}); });
  }

  void operator()(const request::Map& map) const {
    write_slowly(content_cost, [atlas = atlas(map.name)](const protocol::RequestId& id) {
      return content_texts().map(atlas->map(), id);
    });
  }

  void operator()(request::Catalogue /*catalogue*/) const {
    auto catalogue = session.services().library->catalogue();
    if (session.room != nullptr) {
      const nav::AtlasPtr& own = room().match().atlas();
      catalogue = {own, &own->catalogue()};
    }
    write_slowly(content_cost, [catalogue](const protocol::RequestId& id) {
      return content_texts().catalogue(*catalogue, id);
    });
  }

  void operator()(const request::Overlay& overlay) const {
    const nav::AtlasPtr shown = atlas(overlay.name);
    if (overlay.drivers == true && !room().match().seats().empty()) {
      throw Refusal("forbidden", "drivers' decisions are shown only in matches with no players");
    }
    if (overlay.drivers) session.wants_decisions = *overlay.drivers;
    write_slowly(overlay_cost, [shown, overlay](const protocol::RequestId& id) {
      return protocol::write_overlay(*shown, overlay, id);
    });
  }

  Room& room() const {
    if (session.room == nullptr) refuse_outside_match();
    return *session.room;
  }

  nav::AtlasPtr atlas(const std::optional<std::string>& name) const {
    return name ? atlas_named(session.services(), *name) : room().match().atlas();
  }

  /// Content takes too long to write on a thread that plays turns.
  void write_slowly(double cost,
                    const std::function<std::string(const protocol::RequestId&)>& write) const {
    session.allowance().charge(cost);
    session.delegate(session.services().background,
                     [&asker = session, id = session.request_id(), write]() -> net::Task {
                       return [&asker, text = write(id)] { asker.reply_with(text); };
                     });
  }

  Session& session;
};

}  // namespace

void handle(Session& session, protocol::Request request) {
  if (session.identity().player.empty() && !std::holds_alternative<request::Hello>(request) &&
      !std::holds_alternative<request::Ping>(request)) {
    throw Refusal("hello_required", R"(first send {"type":"hello","protocol":1,"name":"..."})");
  }
  std::visit(RequestHandler{session}, request);
}

}  // namespace wreckon::server
