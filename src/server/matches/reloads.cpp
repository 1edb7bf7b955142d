#include "matches/reloads.hpp"

#include "status/log.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace {

using SavePtr = std::shared_ptr<const MapSaved>;

MapSaved save_of(const Services& services, const content::Map& map) {
  return {services.address.tcp, map.name, map.version, map.source};
}

/// A match keeps the catalogue that its cars were built from, so all of these have `in_use`'s.
void offer_to(Services& services, Worker& worker, const std::vector<std::string>& matches,
              const nav::AtlasPtr& in_use, const SavePtr& save) {
  services.loader.post([&services, &worker, matches, in_use, save] {
    std::vector<store::Content> sources = content_of(in_use);
    sources.push_back({save->version, {save, &save->source}});
    const nav::AtlasPtr atlas = services.atlases.get(
        *services.library, {save->name, save->version, in_use->catalogue().version}, sources);
    worker.loop().post([&worker, matches, atlas] {
      for (const std::string& id : matches) {
        worker.with_room(id, [atlas](Room* room) {
          if (room != nullptr) room->offer(atlas);
        });
      }
    });
  });
}

void apply_on(Services& services, Worker& worker, const SavePtr& save) {
  struct Group {
    nav::AtlasPtr in_use;
    std::vector<std::string> matches;
  };
  std::map<std::string, Group> by_catalogue;
  const bool is_own = save->origin == services.address.tcp;
  worker.for_each_room([&](Room& room) {
    if (room.atlas()->map().name != save->name) return;
    if (!is_own && room.header().origin != save->origin) return;
    if (!save->problems.empty()) return room.report_map_error(save->problems);
    Group& group = by_catalogue[room.atlas()->catalogue().version];
    group.in_use = room.atlas();
    group.matches.push_back(room.id());
  });
  for (const auto& [version, group] : by_catalogue) {
    offer_to(services, worker, group.matches, group.in_use, save);
  }
}

void spread(Services& services, const MapSaved& save) {
  // Maps that are broken at the start are reported before there is any match or fleet.
  if (!services.health.has_started()) return;
  apply_save(services, save);
  if (services.is_fleet()) services.journal.send({}, encode(NodeMessage(save)), [](std::size_t) {});
}

}  // namespace

Library::Listener follow_saves(Services& services) {
  return {[&services](const nav::AtlasPtr& atlas) {
            log::info("loaded map {}, version {}", atlas->map().name, atlas->map().version);
            services.metrics.reloaded("loaded");
            spread(services, save_of(services, atlas->map()));
          },
          [&services](const std::string& name, const std::vector<content::Problem>& problems) {
            for (const auto& problem : problems) log::error("{}", content::describe(problem));
            services.metrics.reloaded("failed");
            if (name.empty()) return;
            spread(services, {.origin = services.address.tcp,
                              .name = name,
                              .problems = problems_for_clients(problems)});
          },
          [](const std::string& name) { log::info("map {} is gone; its matches go on", name); },
          [](const content::Problem& problem) { log::warn("{}", content::describe(problem)); }};
}

void apply_save(Services& services, const MapSaved& save) {
  services.on_every_worker([&services, shared = std::make_shared<const MapSaved>(save)](
                               Worker& worker) { apply_on(services, worker, shared); });
}

void catch_up_with_saves(Services& services, Worker& worker, const Room& room) {
  const content::Map& map = room.atlas()->map();
  const nav::AtlasPtr latest = services.library->find(map.name);
  if (room.header().origin != services.address.tcp || !latest) return;
  if (latest->map().version == map.version) return;
  offer_to(services, worker, {room.id()}, room.atlas(),
           std::make_shared<const MapSaved>(save_of(services, latest->map())));
}

std::string problems_for_clients(const std::vector<content::Problem>& problems) {
  constexpr std::size_t most_problems_shown = 10;
  std::string text;
  for (std::size_t i = 0; i < std::min(problems.size(), most_problems_shown); ++i) {
    content::Problem problem = problems[i];
    problem.file = std::filesystem::path(problem.file).filename();
    text += (i == 0 ? "" : "\n") + content::describe(problem);
  }
  return text;
}

}  // namespace wreckon::server
