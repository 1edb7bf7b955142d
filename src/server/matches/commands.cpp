#include "matches/commands.hpp"

#include "matches/questions.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace {

struct Obey {
  void operator()(EndMatch /*end*/) const { room.seats().end("ended"); }
  void operator()(const KickPlayer& kick) const { room.seats().expel(kick.player); }
  void operator()(const Question& question) const { answer_question(services, room, question); }

  Services& services;
  Room& room;
};

/// Gives the total once every part has been counted.
class Count {
 public:
  explicit Count(std::function<void(std::size_t)> answer) : answer_(std::move(answer)) {}

  void expect() { ++parts_; }
  void add(std::size_t count) {
    total_ += count;
    if (--parts_ == 0) answer_(total_);
  }

 private:
  std::function<void(std::size_t)> answer_;
  std::atomic<std::size_t> parts_ = 0;
  std::atomic<std::size_t> total_ = 0;
};

}  // namespace

void command_match(Services& services, const std::string& match, const MatchCommand& command,
                   const std::function<void(bool)>& answer) {
  // By way of the loader, which has by then handed the match to its worker.
  services.loader.post([&services, match, command, answer] {
    Worker* const worker = services.worker_of(match);
    if (worker == nullptr) return answer(false);
    worker->loop().post([&services, worker, match, command, answer] {
      worker->with_room(match, [&services, command, answer](Room* room) {
        if (room == nullptr) return answer(false);
        std::visit(Obey{services, *room}, command);
        when_settled(room->pending_write(), answer);
      });
    });
  });
}

void command_own_matches(Services& services, const std::string& name, const MatchCommand& command,
                         const std::function<void(std::size_t)>& answer) {
  const auto count = std::make_shared<Count>(answer);
  for (std::size_t i = 0; i < services.workers.size(); ++i) count->expect();
  // Each worker looks for itself, so that it finds a seat that is being taken just now.
  services.on_every_worker([&services, name, command, count](Worker& worker) {
    for (const Row& row : services.directory.named(name)) {
      if (services.worker_of(row.id()) != &worker) continue;
      count->expect();
      command_match(services, row.id(), command,
                    [count](bool is_done) { count->add(is_done ? 1 : 0); });
    }
    count->add(0);
  });
}

void command_matches(Services& services, const store::Recipients& to, const MatchCommand& command,
                     const std::function<void(std::size_t)>& answer) {
  const auto then_elsewhere = [&services, to, command, answer](std::size_t here) {
    if (!services.is_fleet()) return answer(here);
    services.journal.send(to, encode(command),
                          [here, answer](std::size_t all) { answer(std::max(here, all)); });
  };
  to.kind == store::Recipients::Kind::match
      ? command_match(services, to.id, command, then_elsewhere)
      : command_own_matches(services, to.id, command, then_elsewhere);
}

}  // namespace wreckon::server
