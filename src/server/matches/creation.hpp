#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "process/services.hpp"
#include "sessions/session.hpp"

namespace wreckon::server {

/// A match that has been made, and not yet stored.
struct Draft {
  std::string id;
  std::string invitation;
  std::shared_ptr<store::Checkpoint> first;
};

/// Throws a Refusal if the player may not have one more match.
void require_room_for_match(Services& services, const Identity& creator);
void require_room_for_player(const Services& services, const std::string& player);

/// Throws a Refusal for a wish that is illegal, or beyond the operator's limits. It may be slow.
Draft draft_match(Services& services, const std::string& id, const std::string& creator,
                  const protocol::request::Create& wish);
/// `stored` runs on the loader, once the match can be found. It is told false if the id was taken.
void store_match(Services& services, const Draft& draft, const std::function<void(bool)>& stored);

/// Throws a Refusal if the library has no good version of it.
nav::AtlasPtr atlas_named(const Services& services, const std::string& name);
std::vector<protocol::MapSummary> map_summaries(const Services& services);

}  // namespace wreckon::server
