#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "matches/directory.hpp"
#include "sessions/players.hpp"
#include "status/health.hpp"
#include "status/metrics.hpp"
#include "wreckon/server/settings.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::server {

class Library;
class Website;
class Worker;

/// What all the server's threads share. Each part is safe from any of them.
struct Services {
  const Settings& settings;
  store::Journal& journal;
  const Website& website;
  /// Creates and restores matches, in order. What the journal says of a match goes by way of it, so
  /// that it cannot overtake the match.
  net::Loop& loader;
  /// For slow answers that no match waits for.
  net::Loop& background;
  Library* library = nullptr;
  std::vector<Worker*> workers;
  Directory directory;
  Players roster{settings.limits};
  Health health;
  Metrics metrics;
  std::atomic<int> matches_being_created = 0;

  bool is_fleet() const { return settings.journal.is_fleet(); }
  bool is_durable() const { return is_fleet() || !settings.journal.folder.empty(); }
};

}  // namespace wreckon::server
