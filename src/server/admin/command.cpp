#include "admin/command.hpp"

#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/session.hpp"

namespace wreckon::server {

void enact(Services& services, const AdminCommand& decree, const net::Task& done) {
  std::vector<std::string> matches;
  if (decree.kind == AdminCommandKind::end_match) {
    matches.push_back(decree.subject);
  } else {
    if (const auto session = services.roster.session_of(decree.subject)) {
      session->evict({"kicked", "the operator has removed you"});
    }
    for (const Row& row : services.directory.of_player(decree.subject)) {
      matches.push_back(row.summary.match);
    }
  }

  const auto pending = std::make_shared<std::atomic<std::size_t>>(matches.size() + 1);
  const auto one_done = [pending, done] {
    if (--*pending == 0) done();
  };
  for (const std::string& id : matches) {
    Worker* const worker = services.directory.worker_of(id);
    if (worker == nullptr) {
      one_done();
      continue;
    }
    worker->loop().post([worker, id, decree, one_done] {
      Room* const room = worker->find_room(id);
      if (room == nullptr || worker->services().health.is_stopping()) return one_done();
      decree.kind == AdminCommandKind::end_match ? room->end("ended") : room->expel(decree.subject);
      room->after_delivery(one_done);
    });
  }
  one_done();
}

}  // namespace wreckon::server
