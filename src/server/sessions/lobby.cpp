#include "sessions/lobby.hpp"

#include <algorithm>

#include "matches/creation.hpp"
#include "matches/secrets.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::server {
namespace {

namespace message = protocol::message;
using RowsHandler = std::function<void(const std::vector<Row>&)>;

constexpr double rows_that_cost_a_request = 20;

/// Adds other nodes' rows to this node's, and hands on all of them in order of id.
void with_rest_of_fleet(Session& session, std::vector<Row> rows, const store::ListQuery& query,
                        const RowsHandler& then) {
  Services& services = session.services();
  if (!services.is_fleet() || !services.health.is_ready()) return then(rows);
  services.journal.list_fleet(query, [rows = std::move(rows), then, resume = session.suspend()](
                                         const std::vector<store::ListedMatch>& listed) {
    resume([rows, listed, then] { then(merge_rows(rows, listed)); });
  });
}

void reply_created(Session& session, const std::string& id, const std::string& invitation) {
  session.last_created = id;
  session.reply(
      message::Created{id, invitation.empty() ? std::nullopt : std::optional(invitation)});
}

void repeat_created(Session& session, const std::string& id) {
  find_matches_of(session, session.identity().player, [&session, id](const std::vector<Row>& rows) {
    const auto row = std::ranges::find(rows, id, &Row::id);
    reply_created(session, id, row == rows.end() ? "" : row->invitation);
  });
}

void answer_creation(Session& session, const Draft& draft, store::Creation creation) {
  switch (creation) {
    case store::Creation::created:
      return reply_created(session, draft.id(), draft.invitation());
    case store::Creation::exists:
      return repeat_created(session, draft.id());
    case store::Creation::dropped:
      throw Refusal("unavailable", "the match may not have been stored; try again");
  }
}

void build_and_store(Session& session, const std::shared_ptr<Draft>& draft) {
  const auto store_it = [&session, draft](net::Duration /*took*/) {
    draft->store([&session, draft, resume = session.suspend()](store::Creation how) {
      resume([&session, draft, how] { answer_creation(session, *draft, how); });
    });
  };
  session.compute([draft] { draft->build(); }, store_it);
}

/// Gives `then` the match that the player last created, or an empty id. A new connection, as after
/// a redirect, has to look for it.
void with_last_created(Session& session, const std::function<void(const std::string&)>& then) {
  if (!session.last_created.empty()) return then(session.last_created);
  const std::string& player = session.identity().player;
  find_matches_of(session, player, [player, then](const std::vector<Row>& rows) {
    const Row* last = nullptr;
    for (const Row& row : rows) {
      if (row.creator == player && (last == nullptr || row.created_us > last->created_us))
        last = &row;
    }
    then(last != nullptr ? last->id() : "");
  });
}

/// Replies with where the match is, or goes on with `if_here`.
void look_elsewhere(Session& session, const std::string& id, const net::Task& if_here) {
  const auto follow = [&session, id, if_here](const store::Whereabouts& found) {
    using Kind = store::Whereabouts::Kind;
    if (session.services().worker_of(id) != nullptr) return if_here();
    if (found.kind == Kind::elsewhere) {
      return session.reply(message::Redirect{found.address.tcp, found.address.url});
    }
    if (found.kind == Kind::unknown || !session.services().is_fleet()) throw unknown_match(id);
    throw Refusal("unavailable", "the match is between servers; try again");
  };
  session.services().journal.locate(
      id, [&loader = session.services().loader, follow,
           resume = session.suspend()](const store::Whereabouts& found) {
        loader.post([follow, found, resume] { resume([follow, found] { follow(found); }); });
      });
}

/// Takes a session that is in no match to the match's worker, and runs `task` there.
void go_to(Session& session, const std::string& id, const std::function<void(Room&)>& task) {
  const net::Task again = [&session, id, task] { go_to(session, id, task); };
  Worker* const worker = session.services().worker_of(id);
  if (worker == nullptr) return look_elsewhere(session, id, again);
  if (worker != &session.worker()) return session.travel(*worker, again);
  Room* const room = worker->find_room(id);
  if (room == nullptr) return session.suspend()(again);  // the loader has yet to post it
  if (!room->is_open()) throw unknown_match(id);
  room->is_busy() ? session.wait_for(*room, again) : task(*room);
}

void admit(Session& session, Room& room, const Entry& entry) {
  room.try_entry(entry,
                 [&session, &room, entry, resume = session.suspend()](const TriedEntry& tried) {
                   if (tried.refusal)
                     return resume([tried] { std::rethrow_exception(tried.refusal); });
                   if (!session.takes_part()) return;
                   room.admit(session, entry, tried);
                   resume([&session, id = entry.match] { reply_with_snapshot(session, id); });
                 });
}

/// On the worker's loop. Resumes with `then` unless the match would refuse the entry.
void check_entry(Worker& worker, const Owner& payer, const Entry& entry,
                 const Session::Resume& resume, const net::Task& then) {
  worker.scheduler().submit(payer, [=, &worker] {
    Room* const room = worker.find_room(entry.match);
    if (room == nullptr || !room->is_open()) return resume(then);
    if (room->is_busy()) {
      return room->on_progress([=, &worker] { check_entry(worker, payer, entry, resume, then); });
    }
    room->try_entry(entry, [resume, then](const TriedEntry& tried) {
      resume(tried.refusal ? [why = tried.refusal] { std::rethrow_exception(why); } : then);
    });
  });
}

void enter_by_id(Session& session, const Entry& entry) {
  const net::Task again = [&session, entry] { enter_by_id(session, entry); };
  const net::Task go_in = [&session, entry] {
    if (session.room != nullptr) session.room->disconnect(session);
    go_to(session, entry.match, [&session, entry](Room& room) { admit(session, room, entry); });
  };
  Room* const current = session.room;
  if (current == nullptr) return go_in();
  if (current->is_busy()) return session.wait_for(*current, again);

  const bool is_driving = session.seat && current->match().phase() != game::Phase::finished;
  const bool is_there = current->id() == entry.match;
  if (is_driving && !(is_there && entry.wants_seat)) {
    throw Refusal("already_in_match", "first \"leave\" match " + current->id());
  }
  if (is_there) return admit(session, *current, entry);
  Worker* const worker = session.services().worker_of(entry.match);
  if (worker == nullptr) return look_elsewhere(session, entry.match, again);
  // Ask first, so that a refusal leaves the session where it was.
  worker->loop().post([worker, payer = session.owner(), entry, go_in, resume = session.suspend()] {
    check_entry(*worker, payer, entry, resume, go_in);
  });
}

void reply_with_next_snapshot(Session& session, const std::string& id) {
  Room* const room = session.room;
  if (room == nullptr) throw unknown_match(id);
  if (room->is_busy()) {
    return session.wait_for(*room, [&session, id] { reply_with_next_snapshot(session, id); });
  }
  session.deliver({nullptr, room->snapshot(session, session.request_id()), room->pending_write()});
}

}  // namespace

void refuse_outside_match() { throw Refusal("not_in_match", R"(first "join" or "watch" a match)"); }

void reply_with_snapshot(Session& session, const std::string& match) {
  const net::Task reply = [&session, match] { reply_with_next_snapshot(session, match); };
  Room* const room = session.room;
  room != nullptr && room->has_untold_changes() ? session.wait_for(*room, reply) : reply();
}

void find_matches_of(Session& session, const std::string& player, const RowsHandler& then) {
  const auto most = static_cast<std::size_t>(session.services().settings.limits.matches);
  with_rest_of_fleet(session, session.services().directory.named(player),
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
    session.charge_rate(static_cast<double>(rows.size()) / rows_that_cost_a_request);
    session.reply_after(nullptr, reply);
  };
  with_rest_of_fleet(session, session.services().directory.page(page.after, one_more, false),
                     {.after = page.after, .limit = one_more}, answer);
}

void create(Session& session, protocol::request::Create wish) {
  Services& services = session.services();
  const Identity& creator = session.identity();
  // A retry names the same match, on whichever node it is made.
  const std::string id = wish.once
                             ? digest(creator.player + '\n' + *wish.once).substr(0, 2 * id_digits)
                             : new_id(services.system);
  if (services.worker_of(id) != nullptr) return repeat_created(session, id);
  services.health.require_ready();
  if (services.settings.access.only_accounts_create && !creator.has_account) {
    throw Refusal("forbidden", "on this server, only players with an account create matches");
  }
  const auto draft =
      std::make_shared<Draft>(services, id, creator.player, session.owner(), std::move(wish));
  const auto most = static_cast<std::size_t>(services.settings.limits.matches);
  with_rest_of_fleet(session, {}, {.limit = most, .player = session.owner()},
                     [&session, draft](const std::vector<Row>& rows) {
                       const bool is_retry = std::ranges::count(rows, draft->id(), &Row::id) > 0;
                       if (is_retry) return repeat_created(session, draft->id());
                       draft->require_room_in_fleet(rows);
                       build_and_store(session, draft);
                     });
}

void enter(Session& session, Entry entry) {
  session.services().health.require_ready();
  entry.player = session.identity().player;
  entry.name = session.identity().name;
  entry.match = session.services().directory.resolve(entry.match);
  if (entry.match != "last") return enter_by_id(session, entry);
  with_last_created(session, [&session, entry](const std::string& id) mutable {
    if (id.empty()) throw unknown_match(entry.match);
    entry.match = id;
    enter_by_id(session, entry);
  });
}

void start(Session& session) {
  const auto start_it = [&session](Room& room) {
    room.start(session.identity().player);
    // Its members are told first.
    session.wait_for(room, [&session, write = room.pending_write()] {
      session.reply_after(write, message::Started{});
    });
  };
  if (session.room != nullptr) return start_it(*session.room);
  session.services().health.require_ready();
  with_last_created(session, [&session, start_it](const std::string& id) {
    id.empty() ? refuse_outside_match() : go_to(session, id, start_it);
  });
}

}  // namespace wreckon::server
