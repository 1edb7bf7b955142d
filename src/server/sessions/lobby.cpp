#include "sessions/lobby.hpp"

#include <algorithm>

#include "matches/creation.hpp"
#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/secrets.hpp"
#include "sessions/session.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::server {
namespace {

namespace message = protocol::message;
using RowsHandler = std::function<void(const std::vector<Row>&)>;

constexpr double rows_that_cost_a_request = 20;

const std::string& id_of_row(const Row& row) { return row.summary.match; }

/// Adds other nodes' rows to this node's, and hands on all of them in order of id.
void with_rest_of_fleet(Session& session, std::vector<Row> rows, const store::ListQuery& query,
                        const RowsHandler& then) {
  Services& services = session.services();
  if (!services.is_fleet() || !services.health.is_ready()) return then(rows);
  services.journal.list_fleet(query, [rows = std::move(rows), then, resume = session.suspend()](
                                         const std::vector<store::ListedMatch>& elsewhere) {
    resume([all = rows, elsewhere, then]() mutable {
      for (const auto& listed : elsewhere) all.push_back(decode<Row>(listed.listing.summary));
      std::ranges::stable_sort(all, {}, id_of_row);
      all.erase(std::ranges::unique(all, {}, id_of_row).begin(), all.end());
      then(all);
    });
  });
}

void reply_created(Session& session, const std::string& id, const std::string& invitation) {
  session.last_created = id;
  session.reply(
      message::Created{id, invitation.empty() ? std::nullopt : std::optional(invitation)});
}

void repeat_created(Session& session, const std::string& id) {
  find_matches_of(session, session.identity().player, [&session, id](const std::vector<Row>& rows) {
    const auto row = std::ranges::find(rows, id, id_of_row);
    reply_created(session, id, row == rows.end() ? "" : row->invitation);
  });
}

void follow_directions(Session& session, const Entry& entry, const store::Whereabouts& found) {
  using Kind = store::Whereabouts::Kind;
  if (session.services().directory.worker_of(entry.match) != nullptr) return enter(session, entry);
  if (found.kind == Kind::elsewhere) {
    return session.reply(message::Redirect{found.address.tcp, found.address.url});
  }
  if (found.kind == Kind::unknown || !session.services().is_fleet()) {
    refuse_unknown_match(entry.match);
  }
  throw Refusal("unavailable", "the match is between servers; try again");
}

void look_elsewhere(Session& session, const Entry& entry) {
  session.services().journal.locate(
      entry.match, [&session, &loader = session.services().loader, entry,
                    resume = session.suspend()](const store::Whereabouts& found) {
        loader.post([&session, entry, found, resume] {
          resume([&session, entry, found] { follow_directions(session, entry, found); });
        });
      });
}

}  // namespace

void refuse_outside_match() { throw Refusal("not_in_match", R"(first "join" or "watch" a match)"); }

void find_matches_of(Session& session, const std::string& player, const RowsHandler& then) {
  const auto most = static_cast<std::size_t>(session.services().settings.limits.matches);
  with_rest_of_fleet(session, session.services().directory.of_player(player),
                     {.limit = most, .player = player}, then);
}

void list(Session& session, const protocol::request::List& page) {
  const std::size_t one_more = page.limit + 1;  // shows whether there is a next page
  const auto answer = [&session, limit = page.limit](const std::vector<Row>& rows) {
    message::List reply{map_summaries(session.services())};
    for (std::size_t i = 0; i < std::min(limit, rows.size()); ++i) {
      reply.matches.push_back(rows[i].summary);
    }
    if (rows.size() > limit) reply.next = reply.matches.back().match;
    session.allowance().charge(static_cast<double>(rows.size()) / rows_that_cost_a_request);
    session.reply(reply);
  };
  with_rest_of_fleet(session, session.services().directory.page(page.after, one_more, false),
                     {.after = page.after, .limit = one_more}, answer);
}

void create(Session& session, const protocol::request::Create& wish) {
  Services& services = session.services();
  const Identity& creator = session.identity();
  // A retry names the same match, on whichever node it is made.
  const std::string id =
      wish.once ? digest(creator.player + '\n' + *wish.once).substr(0, 2 * id_digits) : new_id();
  if (services.directory.worker_of(id) != nullptr) return repeat_created(session, id);
  require_room_for_match(services, creator);
  session.delegate(
      services.loader, [&session, &services, id, wish, player = creator.player]() -> net::Task {
        return [&session, &services, draft = draft_match(services, id, player, wish)] {
          require_room_for_match(services, session.identity());  // others may have come meanwhile
          store_match(services, draft, [&session, draft, resume = session.suspend()](bool is_new) {
            resume([&session, id = draft.id, invitation = draft.invitation, is_new] {
              is_new ? reply_created(session, id, invitation) : repeat_created(session, id);
            });
          });
        };
      });
}

void enter(Session& session, Entry entry) {
  Services& services = session.services();
  services.health.require_ready();
  entry.match = entry.match == "last" && !session.last_created.empty()
                    ? session.last_created
                    : services.directory.resolve(entry.match);
  Room* const current = session.room;
  const bool is_driving = session.seat && current->match().phase() != game::Phase::finished;
  const bool is_there = current != nullptr && current->id() == entry.match;
  if (is_driving && !(is_there && entry.wants_seat)) {
    throw Refusal("already_in_match", "first \"leave\" match " + current->id());
  }
  if (is_there) return current->admit(session, entry);
  Worker* const worker = services.directory.worker_of(entry.match);
  if (worker == nullptr) return look_elsewhere(session, entry);

  const net::Task go_in = [&session, worker, entry] {
    session.travel(*worker,
                   [&session, worker, entry] { worker->room(entry.match).admit(session, entry); });
  };
  if (current == nullptr && worker == &session.worker()) {
    if (Room* const room = worker->find_room(entry.match)) return room->admit(session, entry);
  }
  // Ask first, so that a refusal leaves the session where it was.
  session.delegate(
      worker->loop(),
      [&session, worker, entry, go_in, player = session.identity().player]() -> net::Task {
        worker->room(entry.match).check(player, entry);
        return [&session, go_in] {
          session.room != nullptr ? leave(session, *session.room, go_in) : go_in();
        };
      });
}

void start(Session& session) {
  const std::string& player = session.identity().player;
  const net::Task reply = [&session] { session.reply(message::Started{}); };
  if (session.room != nullptr) {
    session.room->start(player);
    return reply();
  }
  Worker* const worker = session.services().directory.worker_of(session.last_created);
  if (worker == nullptr) refuse_outside_match();
  worker->loop().post(
      [worker, player, id = session.last_created, reply, resume = session.suspend()] {
        try {
          Room& room = worker->room(id);
          room.start(player);
          room.after_delivery([resume, reply] { resume(reply); });
        } catch (const Refusal& refusal) {
          resume([refusal] { throw Refusal(refusal); });
        }
      });
}

void leave(Session& session, Room& room, const net::Task& then) {
  room.leave(session);
  room.after_delivery([then, resume = session.suspend()] { resume(then); }, &session);
}

}  // namespace wreckon::server
