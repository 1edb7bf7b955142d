#include "matches/reloads.hpp"

#include "status/log.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace {

using RoomTask = std::function<void(Room&)>;

FileSaved save_of(const Services& services, const content::Map& map) {
  return {services.address.tcp, map.name, map.version, map.source};
}

ScriptSaved save_of(const Services& services, const script::Script& script) {
  return {{services.address.tcp, script.name(), script.version(), script.source()}};
}

bool comes_from_folder_of(const Services& services, const FileSaved& save, const Room& room) {
  return save.origin == services.address.tcp || save.origin == room.header().origin;
}

bool concerns(const Services& services, const FileSaved& save, const Room& room) {
  return room.atlas()->map().name == save.name && comes_from_folder_of(services, save, room);
}

bool concerns(const Services& services, const ScriptSaved& save, const Room& room) {
  const script::ScriptPtr& in_use = room.atlas()->script();
  return in_use && in_use->name() == save.file.name &&
         comes_from_folder_of(services, save.file, room);
}

template <class Content>
RoomTask offer_of(const Content& saved) {
  return [saved](Room& room) {
    for (const auto& notice : room.next_content().offer(room.id(), room.match(), saved))
      room.announce(notice);
  };
}

/// On the loader. A match keeps the catalogue that its cars were built from, which is `in_use`'s.
RoomTask load_save(Services& services, const std::shared_ptr<const FileSaved>& save,
                   const nav::AtlasPtr& in_use) {
  if (!save->problems.empty()) {
    return [save](Room& room) {
      room.announce(room.next_content().refuse_map(save->name, save->problems));
    };
  }
  std::vector<store::Content> sources = content_of(in_use);
  sources.push_back({save->version, {save, &save->source}});
  return offer_of(services.atlases.get(
      *services.library, {save->name, save->version, in_use->catalogue().version}, sources));
}

RoomTask load_save(Services& services, const std::shared_ptr<const ScriptSaved>& save,
                   const nav::AtlasPtr& /*in_use*/) {
  const FileSaved& file = save->file;
  if (!file.problems.empty()) {
    return [save](Room& room) {
      room.announce(room.next_content().refuse_script(save->file.name, save->file.problems));
    };
  }
  return offer_of(services.atlases.get_script(*services.library, file.name, file.version,
                                              [&] { return file.source; }));
}

/// Matches of one worker that have the same catalogue, and so can share a loaded save.
struct MatchGroup {
  nav::AtlasPtr in_use;
  std::vector<std::string> ids;
};

/// Broken saves go through the loader too, so that none overtakes an earlier good one.
template <class Save>
void send_save(Services& services, Worker& worker, const MatchGroup& group,
               const std::shared_ptr<const Save>& save) {
  services.loader.post([&services, &worker, group, save] {
    worker.loop().post([&worker, ids = group.ids, task = load_save(services, save, group.in_use)] {
      for (const std::string& id : ids) {
        worker.with_room(id, [task](Room* room) {
          if (room != nullptr) task(*room);
        });
      }
    });
  });
}

template <class Save>
void send_to_matches(Services& services, const Save& saved) {
  services.on_every_worker([&services, save = std::make_shared<const Save>(saved)](Worker& worker) {
    std::map<std::string, MatchGroup> by_catalogue;
    worker.for_each_room([&](const Room& room) {
      if (!concerns(services, *save, room)) return;
      MatchGroup& group = by_catalogue[room.atlas()->catalogue().version];
      group.in_use = room.atlas();
      group.ids.push_back(room.id());
    });
    for (const auto& [version, group] : by_catalogue) send_save(services, worker, group, save);
  });
}

/// Logs and counts a save that does not load.
FileSaved note_broken_save(Services& services, const std::string& name,
                           const std::vector<content::Problem>& problems) {
  for (const auto& problem : problems) log::error("{}", content::describe(problem));
  services.metrics.reloaded("failed");
  return {.origin = services.address.tcp, .name = name, .problems = problems_for_clients(problems)};
}

template <class Save>
void spread(Services& services, const Save& save) {
  // Maps that are broken at the start are reported before there is any match or fleet.
  if (!services.health.has_started()) return;
  apply_save(services, save);
  if (services.is_fleet()) services.journal.send({}, encode(NodeMessage(save)), [](std::size_t) {});
}

void spread_script(Services& services, const ScriptEntry& entry) {
  if (!entry.problems.empty())
    return spread(services, ScriptSaved{note_broken_save(services, entry.name, entry.problems)});
  log::info("loaded mode {}, version {}", entry.name, entry.script->version());
  services.metrics.reloaded("loaded");
  spread(services, save_of(services, *entry.script));
}

}  // namespace

Library::Listener follow_saves(Services& services) {
  return {[&services](const nav::AtlasPtr& atlas) {
            log::info("loaded map {}, version {}", atlas->map().name, atlas->map().version);
            services.metrics.reloaded("loaded");
            spread(services, save_of(services, atlas->map()));
          },
          [&services](const std::string& name, const std::vector<content::Problem>& problems) {
            const FileSaved save = note_broken_save(services, name, problems);
            if (!name.empty()) spread(services, save);
          },
          [](const std::string& name) { log::info("map {} is gone; its matches go on", name); },
          [](const content::Problem& problem) { log::warn("{}", content::describe(problem)); },
          [&services](const ScriptEntry& entry) { spread_script(services, entry); }};
}

void apply_save(Services& services, const FileSaved& save) { send_to_matches(services, save); }
void apply_save(Services& services, const ScriptSaved& save) { send_to_matches(services, save); }

void catch_up_with_saves(Services& services, Worker& worker, const Room& room) {
  if (room.header().origin != services.address.tcp) return;
  const nav::AtlasPtr& in_use = room.atlas();
  const auto send = [&]<class Save>(Save save) {
    send_save(services, worker, {in_use, {room.id()}},
              std::make_shared<const Save>(std::move(save)));
  };
  if (const script::ScriptPtr& script = in_use->script()) {
    const auto latest = services.library->find_script(script->name());
    if (latest && latest->script && latest->script->version() != script->version())
      send(save_of(services, *latest->script));
  }
  const nav::AtlasPtr latest = services.library->find(in_use->map().name);
  if (latest && latest->map().version != in_use->map().version)
    send(save_of(services, latest->map()));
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
