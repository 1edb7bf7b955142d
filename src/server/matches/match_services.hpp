#pragma once

#include "fairness/quotas.hpp"
#include "matches/directory.hpp"
#include "matches/system.hpp"
#include "status/health.hpp"
#include "status/metrics.hpp"
#include "wreckon/server/settings.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::server {

/// What every match on a node shares. Each part is safe from any thread.
struct MatchServices {
  MatchServices(const Settings& its_settings, store::Journal& its_journal, System& its_system)
      : settings(its_settings), journal(its_journal), system(its_system) {}

  bool is_fleet() const { return settings.journal.is_fleet(); }
  bool is_durable() const { return is_fleet() || !settings.journal.folder.empty(); }

  const Settings& settings;
  store::Journal& journal;
  System& system;
  Directory directory;
  Quotas quotas{settings.limits};
  Health health;
  Metrics metrics;
};

}  // namespace wreckon::server
