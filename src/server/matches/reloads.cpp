#include "matches/reloads.hpp"

#include "status/log.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace {

using SavePtr = std::shared_ptr<const FileSaved>;

FileSaved save_of(const Services& services, const content::Map& map) {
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

bool concerns(const Services& services, const FileSaved& save, const Room& room) {
  return save.origin == services.address.tcp || save.origin == room.header().origin;
}

void apply_on(Services& services, Worker& worker, const SavePtr& save) {
  struct Group {
    nav::AtlasPtr in_use;
    std::vector<std::string> matches;
  };
  std::map<std::string, Group> by_catalogue;
  worker.for_each_room([&](Room& room) {
    if (room.atlas()->map().name != save->name || !concerns(services, *save, room)) return;
    if (!save->problems.empty()) return room.report_map_error(save->problems);
    Group& group = by_catalogue[room.atlas()->catalogue().version];
    group.in_use = room.atlas();
    group.matches.push_back(room.id());
  });
  for (const auto& [version, group] : by_catalogue) {
    offer_to(services, worker, group.matches, group.in_use, save);
  }
}

template <class Save>
void spread(Services& services, const Save& save) {
  // Maps that are broken at the start are reported before there is any match or fleet.
  if (!services.health.has_started()) return;
  apply_save(services, save);
  if (services.is_fleet()) services.journal.send({}, encode(NodeMessage(save)), [](std::size_t) {});
}

void spread_script(Services& services, const ScriptEntry& entry) {
  for (const auto& problem : entry.problems) log::error("{}", content::describe(problem));
  services.metrics.reloaded(entry.problems.empty() ? "loaded" : "failed");
  FileSaved file{.origin = services.address.tcp,
                 .name = entry.name,
                 .problems = problems_for_clients(entry.problems)};
  if (entry.problems.empty()) {
    log::info("loaded mode {}, version {}", entry.name, entry.script->version());
    file.version = entry.script->version();
    file.source = entry.script->source();
  }
  spread(services, ScriptSaved{std::move(file)});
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
            spread(services, FileSaved{.origin = services.address.tcp,
                                       .name = name,
                                       .problems = problems_for_clients(problems)});
          },
          [](const std::string& name) { log::info("map {} is gone; its matches go on", name); },
          [](const content::Problem& problem) { log::warn("{}", content::describe(problem)); },
          [&services](const ScriptEntry& entry) { spread_script(services, entry); }};
}

void apply_save(Services& services, const FileSaved& save) {
  services.on_every_worker([&services, shared = std::make_shared<const FileSaved>(save)](
                               Worker& worker) { apply_on(services, worker, shared); });
}

void apply_save(Services& services, const ScriptSaved& saved) {
  services.loader.post([&services, save = std::make_shared<const FileSaved>(saved.file)] {
    script::ScriptPtr script;
    if (save->problems.empty()) {
      script = services.atlases.get_script(*services.library, save->name, save->version,
                                           [&] { return save->source; });
    }
    services.on_every_worker([&services, save, script](Worker& worker) {
      std::vector<std::string> matches;
      worker.for_each_room([&](const Room& room) {
        const script::ScriptPtr& in_use = room.atlas()->script();
        if (in_use && in_use->name() == save->name && concerns(services, *save, room))
          matches.push_back(room.id());
      });
      for (const std::string& id : matches) {
        worker.with_room(id, [save, script](Room* room) {
          if (room != nullptr)
            script ? room->offer(script) : room->report_script_error(save->problems);
        });
      }
    });
  });
}

void catch_up_with_saves(Services& services, Worker& worker, const Room& room) {
  if (room.header().origin != services.address.tcp) return;
  if (const script::ScriptPtr& in_use = room.atlas()->script()) {
    const auto saved = services.library->find_script(in_use->name());
    if (saved && saved->script && saved->script->version() != in_use->version()) {
      worker.with_room(room.id(), [script = saved->script](Room* found) {
        if (found != nullptr) found->offer(script);
      });
    }
  }
  const content::Map& map = room.atlas()->map();
  const nav::AtlasPtr latest = services.library->find(map.name);
  if (!latest || latest->map().version == map.version) return;
  offer_to(services, worker, {room.id()}, room.atlas(),
           std::make_shared<const FileSaved>(save_of(services, latest->map())));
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
