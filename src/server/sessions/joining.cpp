#include "sessions/joining.hpp"

#include <algorithm>

#include "sessions/lobby.hpp"

namespace wreckon::server {
namespace {

// What it counts as, toward a connection's rate, since it asks the journal.
constexpr double quick_play_cost = 10;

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

/// What the session does about an entry that was refused.
net::Task after_refusal(const Entry& entry, const Failure& why) {
  if (entry.try_another && why.is_refusal("match_full")) return entry.try_another;
  return [why] { why.raise(); };
}

void require_not_driving(const Session& session) {
  if (!session.seat || session.room->seats().phase() == game::Phase::finished) return;
  if (session.room->seats().seating().holders()[*session.seat].resigned) return;
  throw Refusal("already_in_match",
                "first \"leave\" match " + session.room->id() + ", or \"step_out\"");
}

void admit(Session& session, Room& room, const Entry& entry) {
  room.try_entry(entry,
                 [&session, &room, entry, resume = session.suspend()](const TriedEntry& tried) {
                   if (tried.refusal) return resume(after_refusal(entry, *tried.refusal));
                   if (!session.takes_part()) return;
                   room.admit(session, entry, tried);
                   resume([&session, id = entry.match] { reply_with_snapshot(session, id); });
                 });
}

/// On the worker's loop. Resumes with `then` unless the match would refuse the entry.
void check_entry(Worker& worker, const Owner& payer, const Entry& entry,
                 const Session::Resume& resume, const net::Task& then, const net::Task& again) {
  worker.scheduler().submit(payer, [=, &worker] {
    Room* const room = worker.find_room(entry.match);
    if (room == nullptr) return resume(again);  // the loader has yet to post it, or it has gone
    if (!room->is_open()) return resume([id = entry.match] { throw unknown_match(id); });
    if (room->is_busy()) {
      return room->on_progress(
          [=, &worker] { check_entry(worker, payer, entry, resume, then, again); });
    }
    room->try_entry(entry, [entry, resume, then](const TriedEntry& tried) {
      resume(tried.refusal ? after_refusal(entry, *tried.refusal) : then);
    });
  });
}

void enter_by_id(Session& session, const Entry& entry) {
  const net::Task again = [&session, entry] { enter_by_id(session, entry); };
  const net::Task go_in = [&session, entry] {
    if (session.room != nullptr) {
      session.room->seats().disconnect(session);
      session.has_just_left = true;
    }
    go_to(session, entry.match, [&session, entry](Room& room) { admit(session, room, entry); });
  };
  Room* const current = session.room;
  if (current == nullptr) return go_in();
  if (current->is_busy()) return session.wait_for(*current, again);

  const bool is_there = current->id() == entry.match;
  if (!is_there || !entry.wants_seat) require_not_driving(session);
  if (is_there) return admit(session, *current, entry);
  Worker* const worker = session.services().worker_of(entry.match);
  if (worker == nullptr) return look_elsewhere(session, entry.match, again);
  // Ask first, so that a refusal leaves the session where it was.
  worker->loop().post(
      [worker, payer = session.owner(), entry, go_in, again, resume = session.suspend()] {
        check_entry(*worker, payer, entry, resume, go_in, again);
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

/// The match of that setup in which the player is seated or, failing that, has a seat held.
const Row* own_quick_match(const std::vector<Row>& rows, const std::string& player,
                           const std::string& setup) {
  const Row* held = nullptr;
  for (const Row& row : rows) {
    if (row.summary.quick_play != setup || row.is_finished()) continue;
    if (row.seats(player)) return &row;
    if (row.summary.phase == game::Phase::waiting && row.was_left_by(player)) held = &row;
  }
  return held;
}

void find_quick_seat(Session& session, const protocol::request::QuickPlay& asked, int tries_left) {
  if (tries_left == 0) throw Refusal("unavailable", "no seat could be found just now; try again");
  const auto go_in = [&session, asked, tries_left](const std::string& match) {
    enter(session, {.match = match,
                    .wants_seat = true,
                    .loadout = asked.loadout,
                    .chosen_name = asked.name,
                    .try_another = [&session, asked, tries_left] {
                      find_quick_seat(session, asked, tries_left - 1);
                    }});
  };
  const Identity& identity = session.identity();
  session.services().health.require_ready();
  find_matches_of(
      session, identity.player, [&, setup = asked.setup, go_in](const std::vector<Row>& rows) {
        if (const Row* own = own_quick_match(rows, identity.player, setup)) return go_in(own->id());
        Services& services = session.services();
        auto offered = services.quick_play_setups.named(setup);
        require_not_driving(session);
        require_room_for_player(services, identity.player);
        services.matchmaker.ask(std::move(offered),
                                {identity.player, identity.name, session.owner(),
                                 [go_in, resume = session.suspend()](const std::string& match,
                                                                     const MaybeFailure& refusal) {
                                   resume([=] { refusal ? refusal->raise() : go_in(match); });
                                 }});
      });
}

}  // namespace

void refuse_outside_match() { throw Refusal("not_in_match", R"(first "join" or "watch" a match)"); }

void reply_with_snapshot(Session& session, const std::string& match) {
  const net::Task reply = [&session, match] { reply_with_next_snapshot(session, match); };
  Room* const room = session.room;
  room != nullptr && room->has_untold_changes() ? session.wait_for(*room, reply) : reply();
}

void enter(Session& session, Entry entry) {
  session.services().health.require_ready();
  entry.player = session.identity().player;
  entry.name = session.identity().name;
  if (session.identity().has_account) entry.chosen_name.reset();  // the operator has named it
  entry.match = session.services().directory.resolve(entry.match);
  const std::string& observed = session.identity().observes;
  entry.may_watch_anyway =
      observed == every_match || (!observed.empty() && observed == entry.match);
  if (entry.match != "last") return enter_by_id(session, entry);
  with_last_created(session, [&session, entry](const std::string& id) mutable {
    if (id.empty()) throw unknown_match(entry.match);
    entry.match = id;
    enter_by_id(session, entry);
  });
}

void quick_play(Session& session, const protocol::request::QuickPlay& asked) {
  constexpr int most_tries = 4;
  session.allowance().charge(quick_play_cost);
  find_quick_seat(session, asked, most_tries);
}

void start(Session& session) {
  const auto start_it = [&session](Room& room) {
    room.seats().start(session.identity().player);
    // Its members are told first.
    session.wait_for(room, [&session, write = room.pending_write()] {
      session.reply_after(write, protocol::message::Started{});
    });
  };
  if (session.room != nullptr) return start_it(*session.room);
  session.services().health.require_ready();
  with_last_created(session, [&session, start_it](const std::string& id) {
    id.empty() ? refuse_outside_match() : go_to(session, id, start_it);
  });
}

}  // namespace wreckon::server
