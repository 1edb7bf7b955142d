#include "matches/creation.hpp"

#include <fmt/format.h>

#include "content/reloads.hpp"
#include "matches/history_writer.hpp"
#include "sessions/secrets.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server {
namespace {

void require_at_most(int asked, int most, const char* what) {
  if (asked <= most) return;
  throw Refusal("over_limit",
                fmt::format("this server allows a match {} {}, not {}", most, what, asked));
}

game::Match make_match_within(const Limits& limits, const nav::AtlasPtr& atlas,
                              const protocol::request::Create& wish) {
  const std::uint64_t seed = wish.seed ? *wish.seed : new_seed();
  game::Setup setup = wish.setup;
  require_at_most(setup.cars.value_or(0), limits.cars, "cars");
  require_at_most(setup.turns.value_or(0), limits.turns, "turns");
  game::Match match = game::Match::create(atlas, setup, seed);
  require_at_most(static_cast<int>(match.world().cars.size()), limits.cars, "cars");
  if (*match.setup().turns <= limits.turns) return match;
  setup.turns = limits.turns;
  return game::Match::create(atlas, setup, seed);
}

Header header_for(const Settings& settings, const std::string& creator,
                  const protocol::request::Create& wish, const game::Match& match) {
  const int least_ms = settings.limits.least_pace_ms;
  const bool deadline_is_short = wish.deadline_ms > 0 && wish.deadline_ms < least_ms;
  if (deadline_is_short || wish.pace_ms.value_or(least_ms) < least_ms) {
    throw Refusal("over_limit",
                  fmt::format("this server needs pace_ms and deadline_ms of {} or more", least_ms));
  }
  // A spectator sees through fog, and could tell a player.
  const bool hides_things = match.rules().sight_m && !match.seats().empty();
  return {.creator = creator,
          .invitation = wish.is_private ? new_secret() : "",
          .seed_is_public = wish.seed.has_value(),
          .spectators = wish.spectators.value_or(!hides_things),
          .deadline_ms = wish.deadline_ms.value_or(settings.deadline_ms),
          .pace_ms = wish.pace_ms.value_or(std::max(settings.pace_ms, least_ms))};
}

}  // namespace

void require_room_for_player(const Services& services, const std::string& player) {
  const int most = services.settings.limits.matches_per_player;
  if (services.directory.unfinished_of_player(player) < most) return;
  throw Refusal("too_many_matches", fmt::format("a player may have {} unfinished matches", most));
}

void require_room_for_match(Services& services, const Identity& creator) {
  services.health.require_ready();
  if (services.settings.access.only_accounts_create && !creator.has_account) {
    throw Refusal("forbidden", "on this server, only players with an account create matches");
  }
  require_room_for_player(services, creator.player);
  const auto counts = services.directory.counts();
  const int most = services.settings.limits.matches;
  if (counts[game::Phase::waiting] + counts[game::Phase::running] +
          services.matches_being_created >=
      most) {
    throw Refusal("server_full", fmt::format("this server holds its limit of {} matches", most));
  }
}

Draft draft_match(Services& services, const std::string& id, const std::string& creator,
                  const protocol::request::Create& wish) {
  const nav::AtlasPtr atlas = atlas_named(services, wish.map);
  const game::Match match = make_match_within(services.settings.limits, atlas, wish);
  const SavedMatch saved{header_for(services.settings, creator, wish, match), versions_of(*atlas),
                         match.save(), std::vector<SeatHolder>(match.seats().size())};
  return {id, saved.header.invitation,
          std::make_shared<store::Checkpoint>(
              store::Checkpoint{.state = encode(saved),
                                .listing = listing_of(row_of(id, saved.header, match, saved.seats)),
                                .content = content_of(atlas)})};
}

void store_match(Services& services, const Draft& draft, const std::function<void(bool)>& stored) {
  ++services.matches_being_created;
  services.journal.create(draft.id, "", std::move(*draft.first),
                          [&services, stored](store::Creation made) {
                            const bool is_new = made == store::Creation::created;
                            services.loader.post([&services, stored, is_new] {
                              --services.matches_being_created;
                              stored(is_new);
                            });
                          });
}

nav::AtlasPtr atlas_named(const Services& services, const std::string& name) {
  if (nav::AtlasPtr atlas = services.library->find(name)) return atlas;
  for (const MapEntry& map : services.library->maps()) {
    if (map.name == name) throw Refusal("unknown_map", problems_for_clients(map.problems));
  }
  throw Refusal("unknown_map", "there is no map \"" + name + "\"; \"list\" shows them");
}

std::vector<protocol::MapSummary> map_summaries(const Services& services) {
  std::vector<protocol::MapSummary> summaries;
  for (const MapEntry& map : services.library->maps()) {
    protocol::MapSummary& summary = summaries.emplace_back(protocol::MapSummary{map.name});
    if (map.atlas) {
      summary.version = map.atlas->map().version;
      summary.mode = map.atlas->map().mode;
    }
    if (!map.problems.empty()) summary.error = problems_for_clients(map.problems);
  }
  return summaries;
}

}  // namespace wreckon::server
