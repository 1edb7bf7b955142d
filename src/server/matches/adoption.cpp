#include "matches/adoption.hpp"

#include <algorithm>

#include "content/stored_content.hpp"
#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "status/log.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/server/library.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {
namespace {

const std::string& stored_source(const std::vector<store::Content>& stored,
                                 const std::string& version) {
  const auto found = std::ranges::find(stored, version, &store::Content::hash);
  if (found == stored.end()) throw std::runtime_error("the journal lacks content " + version);
  return *found->bytes;
}

}  // namespace

nav::AtlasPtr Adoption::atlas_for(const ContentVersions& versions,
                                  const std::vector<store::Content>& stored) {
  nav::AtlasPtr atlas = services_.library->find(versions.map_name);
  if (atlas && key_of(versions_of(*atlas)) == key_of(versions)) return atlas;

  std::erase_if(other_versions_, [](const auto& entry) { return entry.second.expired(); });
  auto& known = other_versions_[key_of(versions)];
  atlas = known.lock();
  if (atlas) return atlas;
  atlas = read_atlas(versions,
                     [&](const std::string& version) { return stored_source(stored, version); });
  atlas->warm_up();
  known = atlas;
  return atlas;
}

void Adoption::adopt(const store::AdoptedMatch& stored) {
  const store::WorkingOn working(stored.lease);
  const std::string& id = stored.lease.match;
  try {
    auto saved = decode<SavedMatch>(stored.state);
    for (const std::string& note : stored.notes) {
      std::ranges::move(decode<OpenOrders>(note), std::back_inserter(saved.orders));
    }
    RestoredMatch restored{
        stored.lease, std::move(saved.header),
        game::Match::restore(atlas_for(saved.content, stored.content), saved.state),
        std::move(saved.seats), std::move(saved.orders)};
    if (!stored.is_new) log::debug("match {} resumes at turn {}", id, restored.match.turn());

    Worker& worker = **std::ranges::min_element(
        services_.workers, {}, [](const Worker* candidate) { return candidate->load.load(); });
    ++worker.load;
    services_.directory.put(row_of(id, restored.header, restored.match, restored.seats), worker);
    worker.loop().post([&worker, restored = std::move(restored), is_new = stored.is_new]() mutable {
      worker.add(std::move(restored), is_new);
    });
  } catch (const std::exception& error) {
    log::error("match {} cannot be resumed: {}", id, error.what());
    services_.metrics.match_failed();
    services_.journal.blame(stored.lease, nullptr);
  }
}

void Adoption::lose(const store::Lease& lease) {
  Worker* const worker = services_.directory.worker_of(lease.match);
  if (worker == nullptr) return;
  // Waiting keeps this ahead of the match's return, which may be to another worker.
  worker->loop().run_and_wait([&] {
    Room* const room = worker->find_room(lease.match);
    if (room == nullptr || room->lease() != lease) return;
    log::info("match {} has gone to another node", lease.match);
    room->drop({"moved", "the match has moved to another server; connect and join again", 0});
  });
}

}  // namespace wreckon::server
