#include "matches/creation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/reloads.hpp"
#include "matches/secrets.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/script/files.hpp"

namespace wreckon::server {
namespace {

void require_at_most(std::int64_t asked, int most, const char* what) {
  if (asked <= most) return;
  throw Refusal("over_limit",
                fmt::format("this server allows a match {} {}, not {}", most, what, asked));
}

/// The map may have more.
std::int64_t cars_asked_for(const game::Setup& setup) {
  return std::max<std::int64_t>({setup.cars.value_or(0),
                                 std::int64_t{setup.players} * setup.cars_per_player,
                                 std::ssize(setup.entries)});
}

void require_within(const Limits& limits, const protocol::request::Create& wish) {
  require_at_most(cars_asked_for(wish.setup), limits.cars, "cars");
  require_at_most(wish.setup.turns.value_or(0), limits.turns, "turns");
  const int least_ms = limits.least_pace_ms;
  const bool deadline_is_short = wish.deadline_ms > 0 && wish.deadline_ms < least_ms;
  if (deadline_is_short || wish.pace_ms.value_or(least_ms) < least_ms) {
    throw Refusal("over_limit",
                  fmt::format("this server needs pace_ms and deadline_ms of {} or more", least_ms));
  }
}

nav::AtlasPtr atlas_for(const Services& services, const protocol::request::Create& wish) {
  nav::AtlasPtr atlas = atlas_named(services, wish.map);
  const game::Mode mode = wish.setup.mode.value_or(atlas->map().mode);
  if (!mode.traits().is_scripted) return atlas;
  if (const auto entry = services.library->find_script(std::string(mode.name()))) {
    if (!entry->script) throw Refusal("bad_setup", problems_for_clients(entry->problems));
    return nav::with_script(std::move(atlas), entry->script);
  }
  std::vector<std::string> names;
  for (const ScriptEntry& entry : services.library->scripts()) names.push_back(entry.name);
  throw Refusal("bad_setup", script::unknown_mode(mode.name(), names));
}

game::Match make_match_within(const Limits& limits, const nav::AtlasPtr& atlas, game::Setup setup,
                              std::uint64_t seed) {
  game::Match match = game::Match::create(atlas, setup, seed);
  require_at_most(std::ssize(match.world().cars), limits.cars, "cars");
  if (*match.setup().turns <= limits.turns) return match;
  setup.turns = limits.turns;
  return game::Match::create(atlas, setup, seed);
}

void require_one_team(const game::Match& match, const game::Seat& seat) {
  const auto team_of = [&](CarId car) { return match.world().find(car)->team; };
  if (std::ranges::count(seat.cars, team_of(seat.cars.front()), team_of) == std::ssize(seat.cars))
    return;
  throw Refusal("bad_setup",
                fmt::format(R"(the cars of player "{}" must be on one team: give each a "team")",
                            seat.reserved_for));
}

void seat_holders(game::Match& match, std::vector<SeatHolder>& holders) {
  holders.resize(match.seats().size());
  for (std::size_t seat = 0; seat < holders.size(); ++seat) {
    if (const std::string& player = match.seats()[seat].reserved_for; !player.empty()) {
      require_one_team(match, match.seats()[seat]);
      holders[seat] = {.player = player, .name = player, .left = true, .reserved = true};
    }
    try {
      if (holders[seat].loadout) match.equip(seat, *holders[seat].loadout);
    } catch (const Refusal&) {
      holders[seat].loadout.reset();  // the catalogue or the map has changed since it was chosen
    }
  }
}

}  // namespace

Draft::Draft(Services& services, std::string id, std::string creator, const Owner& owner,
             protocol::request::Create wish, Arrangement arrangement)
    : services_(services),
      id_(std::move(id)),
      wish_(std::move(wish)),
      holders_(std::move(arrangement.holders)),
      atlas_(atlas_for(services, wish_)),
      seed_(wish_.seed ? *wish_.seed : services.system.random()) {
  const Settings& settings = services.settings;
  require_within(settings.limits, wish_);
  reservation_ = services.quotas.reserve_match(
      owner, memory_for_cars(cars_asked_for(wish_.setup)) + memory_for_lists(wish_.setup));
  held_here_ = reservation_->total();
  header_ = {
      .creator = std::move(creator),
      .invitation = wish_.is_private ? new_secret(services.system) : arrangement.invitation,
      .seed_is_public = wish_.seed.has_value(),
      .deadline_ms = wish_.deadline_ms.value_or(settings.deadline_ms),
      .pace_ms = wish_.pace_ms.value_or(std::max(settings.pace_ms, settings.limits.least_pace_ms)),
      .owner = owner,
      .created_us = services.system.unix_time_us(),
      .origin = services.address.tcp,
      .quick_play = std::move(arrangement.quick_play),
      .start_after_ms = arrangement.start_after_ms,
      .meta = wish_.meta};
}

void Draft::require_room_in_fleet(const std::vector<Row>& rows) const {
  const Usage& own = reservation_->own();
  Usage held{held_here_.matches - own.matches, held_here_.match_bytes - own.match_bytes};
  for (const Row& row : rows) {
    if (row.is_finished() || services_.directory.worker_of(row.id())) continue;
    ++held.matches;
    held.match_bytes += memory_for_cars(row.summary.cars);
  }
  services_.quotas.require_room(held, own.match_bytes);
}

void Draft::build() {
  game::Match match = make_match_within(services_.settings.limits, atlas_, wish_.setup, seed_);
  if (wish_.paused && !match.seats().empty()) {
    throw Refusal("bad_setup", "only a match with no players can be paused");
  }
  seat_holders(match, holders_);
  reservation_->set(usage_of(match));
  // A spectator sees through fog, and could tell a player.
  const bool hides_things = match.rules().sight_m && !match.seats().empty();
  header_.spectators = wish_.spectators.value_or(!hides_things);
  const SavedMatch saved{.header = header_,
                         .content = versions_of(*atlas_),
                         .state = match.save(),
                         .seats = std::move(holders_),
                         .clock = {.started_us = header_.created_us, .is_stopped = wish_.paused}};
  first_ = {.state = encode(saved),
            .listing = listing_of(row_of(id_, header_, match, saved.seats)),
            .content = content_of(atlas_)};
}

void Draft::store(const std::function<void(store::Creation)>& stored) {
  services_.journal.create(id_, header_.owner, std::move(first_),
                           [self = shared_from_this(), stored](store::Creation creation) {
                             self->services_.loader.post([self, stored, creation] {
                               self->reservation_.reset();
                               stored(creation);
                             });
                           });
}

bool reserves_seats(const game::Setup& setup) {
  return std::ranges::any_of(setup.entries,
                             [](const content::Entry& entry) { return entry.player.has_value(); });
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
      summary.file_unit = map.atlas->map().file_unit;
    }
    if (!map.problems.empty()) summary.error = problems_for_clients(map.problems);
  }
  return summaries;
}

std::vector<protocol::ModeSummary> mode_summaries(const Services& services) {
  std::vector<protocol::ModeSummary> summaries;
  for (const std::string& name : game::Mode::built_in_names())
    summaries.push_back({name, std::string(game::Mode::named(name)->traits().objective)});
  for (const ScriptEntry& entry : services.library->scripts()) {
    const auto mode = game::Mode::named(entry.name);
    if (!mode || !mode->traits().is_scripted) continue;
    protocol::ModeSummary& summary = summaries.emplace_back(protocol::ModeSummary{entry.name});
    if (!entry.problems.empty()) summary.error = problems_for_clients(entry.problems);
    if (!entry.script) continue;
    const script::Manifest& manifest = entry.script->manifest();
    summary.objective = manifest.objective;
    summary.version = entry.script->version();
    summary.zones = manifest.zones;
    for (const script::OptionRule& rule : manifest.options) summary.options.push_back(rule.usual);
  }
  return summaries;
}

}  // namespace wreckon::server
