#include "matches/adoption.hpp"

#include <algorithm>

#include "matches/reloads.hpp"
#include "status/log.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {
namespace {

RestoredMatch restore(Services& services, const store::AdoptedMatch& stored) {
  auto saved = decode<SavedMatch>(stored.state);
  for (const std::string& note : stored.notes) {
    std::ranges::move(decode<OpenOrders>(note), std::back_inserter(saved.orders));
  }
  Seating seating(std::move(saved.seats));
  const nav::AtlasPtr atlas =
      services.atlases.get(*services.library, saved.content, stored.content);
  LiveMatch live(game::Match::restore(atlas, saved.state), seating.occupants(),
                 saved.header.seed_is_public, services.is_durable(), std::move(saved.missed));
  Charge charge = services.quotas.charge(saved.header.owner);
  charge.set(usage_of(live.match()));
  return {stored.lease,       std::move(saved.header), std::move(live),
          std::move(seating), std::move(saved.orders), saved.clock,
          std::move(charge),  stored.is_new,           std::move(saved.chat)};
}

}  // namespace

void adopt_match(Services& services, const store::AdoptedMatch& stored) {
  const store::WorkingOn working(stored.lease);
  const std::string& id = stored.lease.match;
  try {
    const auto restored = std::make_shared<RestoredMatch>(restore(services, stored));
    const game::Match& match = restored->live.match();
    if (!stored.is_new) log::debug("match {} resumes at turn {}", id, match.turn());

    const auto idlest = std::ranges::min_element(
        services.workers, {}, [](const Worker& candidate) { return candidate.load.load(); });
    Worker& worker = *idlest;
    ++worker.load;
    services.directory.add(stored.lease,
                           row_of(id, restored->header, match, restored->seating.holders()),
                           idlest - services.workers.begin());
    worker.loop().post([&services, &worker, restored, id, is_new = stored.is_new] {
      worker.add(std::move(*restored));
      const Room* const room = worker.find_room(id);
      if (is_new && room != nullptr) catch_up_with_saves(services, worker, *room);
    });
  } catch (const std::exception& error) {
    log::error("match {} cannot be resumed: {}", id, error.what());
    services.metrics.match_failed();
    services.journal.blame(stored.lease, nullptr);
  }
}

void lose_match(Services& services, const store::Lease& lease) {
  Worker* const worker = services.worker_of(lease.match);
  if (worker == nullptr) return;
  services.directory.erase(lease);
  worker->loop().post([worker, lease] {
    Room* const room = worker->find_room(lease.match);
    if (room == nullptr || room->lease() != lease) return;
    log::info("match {} has gone to another node", lease.match);
    room->drop({"moved", "the match has moved to another server; connect and join again", 0});
  });
}

}  // namespace wreckon::server
