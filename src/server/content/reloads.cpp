#include "content/reloads.hpp"

#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "status/log.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server {
namespace {

using RoomVisitor = std::function<void(Worker&, Room&)>;

/// An empty `name` means every match.
void visit_rooms_on(Services& services, const std::string& name, const RoomVisitor& visit) {
  for (Worker* worker : services.workers) {
    worker->loop().post([worker, name, visit] {
      worker->for_each_room([&](Room& room) {
        if (name.empty() || room.match().atlas()->map().name == name) visit(*worker, room);
      });
    });
  }
}

void on_map_loaded(Services& services, const nav::AtlasPtr& atlas) {
  log::info("loaded map {}, version {}", atlas->map().name, atlas->map().version);
  services.metrics.reloaded("loaded");
  visit_rooms_on(services, atlas->map().name, [atlas](Worker& worker, Room& room) {
    room.announce(
        {"map_reloaded", "the map has loaded, and applies after this turn", {}, atlas->map().name});
    offer_map(worker, room, atlas);
  });
}

void on_map_broken(Services& services, const std::string& name,
                   const std::vector<content::Problem>& problems) {
  for (const content::Problem& problem : problems) log::error("{}", content::describe(problem));
  services.metrics.reloaded("failed");
  if (name.empty()) return;
  const protocol::message::Notice notice{"map_error", problems_for_clients(problems), {}, name};
  visit_rooms_on(services, name,
                 [notice](Worker& /*worker*/, Room& room) { room.announce(notice); });
}

}  // namespace

std::unique_ptr<Library> watch_maps(Services& services) {
  const Settings& settings = services.settings;
  return std::make_unique<Library>(
      settings.paths.empty() ? content::shipped_folder() / "paths" : settings.paths,
      settings.catalogue,
      Library::Listener{
          [&services](const nav::AtlasPtr& atlas) { on_map_loaded(services, atlas); },
          [&services](const std::string& name, const std::vector<content::Problem>& problems) {
            on_map_broken(services, name, problems);
          },
          [](const std::string& name) { log::info("map {} is gone; its matches go on", name); },
          [](const content::Problem& problem) { log::warn("{}", content::describe(problem)); }});
}

void offer_map(Worker& worker, Room& room, const nav::AtlasPtr& latest) {
  const nav::AtlasPtr& in_use = room.match().atlas();
  if (latest->catalogue().version == in_use->catalogue().version ||
      latest->map().version == in_use->map().version) {
    return room.offer(latest);
  }
  // A match keeps the catalogue that its cars were built from.
  worker.services().library->upgrade(in_use, [&worker, id = room.id()](const nav::AtlasPtr& atlas) {
    worker.loop().post([&worker, id, atlas] {
      if (Room* const still_here = worker.find_room(id)) still_here->offer(atlas);
    });
  });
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
