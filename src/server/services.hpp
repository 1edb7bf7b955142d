#pragma once

#include <deque>

#include "content/atlas_cache.hpp"
#include "content/content_texts.hpp"
#include "fairness/connection_counts.hpp"
#include "matches/open_questions.hpp"
#include "matches/worker.hpp"
#include "quick_play/matchmaker.hpp"
#include "sessions/players.hpp"
#include "sessions/website.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server {

/// What a node's threads share, beyond what its matches need.
struct Services : MatchServices {
  Services(const Settings& its_settings, store::Journal& its_journal, System& its_system,
           net::Loop& its_loader)
      : MatchServices(its_settings, its_journal, its_system), loader(its_loader) {}

  /// Null if the match is not on this node.
  Worker* worker_of(const std::string& match) {
    const auto index = directory.worker_of(match);
    return index ? &workers[*index] : nullptr;
  }

  /// Posts the task to each worker's loop.
  void on_every_worker(const std::function<void(Worker&)>& task) {
    for (Worker& worker : workers) worker.loop().post([&worker, task] { task(worker); });
  }

  /// Restores matches and maps, in order. What the journal says of a match goes by way of it, so
  /// that it cannot overtake the match.
  net::Loop& loader;
  // For the loader alone.
  AtlasCache atlases;
  OpenQuestions questions{loader};
  /// For each backend match that is being stored, the repeats of its `create` that wait for it.
  std::map<std::string, std::vector<std::function<void(store::Creation)>>> waiting_retries;

  // These are set before the node starts.
  const Library* library = nullptr;
  const Website* website = nullptr;
  store::Address address;  ///< where clients reach this node

  const net::Proxies proxies{settings.access.proxies};
  ConnectionCounts connections{settings.limits, proxies};
  Players players;
  SharedContentTexts texts;
  std::deque<Worker> workers;
  QuickPlaySetups quick_play_setups;
  Matchmaker matchmaker{*this};
};

}  // namespace wreckon::server
