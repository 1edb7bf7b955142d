#include "node/health.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "notify.hpp"

namespace wreckon::store {

void Health::fail(Source source, const std::string& cause) {
  constexpr std::chrono::seconds outage_before_pause{1};
  const std::lock_guard lock(mutex_);
  const bool is_news =
      std::ranges::none_of(troubles_, [&](const auto& each) { return each.second.cause == cause; });
  if (is_fleet_ && is_news) spdlog::warn("trying again: {}", cause);
  Trouble& trouble = trouble_of(source);
  trouble.cause = cause;
  if (!is_fleet_ || platform_.now() - trouble.since >= outage_before_pause) announce_pause(trouble);
}

void Health::pause(Source source) {
  const std::lock_guard lock(mutex_);
  announce_pause(trouble_of(source));
}

void Health::succeed(Source source) {
  const std::lock_guard lock(mutex_);
  troubles_.erase(source);
  if (troubles_.empty() && std::exchange(is_paused_, false)) notify(events_.resumed);
}

bool Health::has_lasting_trouble(Source source) {
  constexpr std::chrono::seconds lasting{3};
  const std::lock_guard lock(mutex_);
  return troubles_.contains(source) && platform_.now() - trouble_of(source).since >= lasting;
}

Health::Trouble& Health::trouble_of(Source source) {
  return troubles_.try_emplace(source, Trouble{platform_.now()}).first->second;
}

void Health::announce_pause(const Trouble& trouble) {
  if (std::exchange(is_paused_, true)) return;
  // PostgreSQL's own words name hosts and users, which players must not see.
  notify(events_.paused, is_fleet_ ? "the fleet's database cannot be reached"
                                   : "the journal cannot be written: " + trouble.cause);
}

}  // namespace wreckon::store
