#include "script_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include <charconv>
#include <climits>
#include "wreckon/content/load.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/game/match.hpp"
#include "wreckon/game/scripts.hpp"
#include "wreckon/script/files.hpp"

namespace wreckon::cli::check {
namespace {

constexpr int trial_turns = 60;

nav::AtlasPtr map_to_try(const script::Script& script, const std::filesystem::path& folder,
                         const std::shared_ptr<const content::Catalogue>& catalogue) {
  const auto has_zones = [&](const content::Map& map) {
    return std::ranges::all_of(script.manifest().zones,
                               [&](const auto& zone) { return map.zone_named(zone) != nullptr; });
  };
  // A script need not list the zones that it uses.
  const auto rank = [&](const content::Map& map) {
    const auto is_named = [&](const content::Zone& zone) {
      return script.source().find(zone.name) != std::string::npos;
    };
    return std::tuple(map.mode.name() == script.name(), std::ranges::count_if(map.zones, is_named),
                      map.mode.traits().open_ground);
  };
  std::shared_ptr<const content::Map> best;
  for (const auto& place : {folder.empty() ? "." : folder, content::shipped_folder() / "paths"}) {
    for (const std::filesystem::path& file : content::list_map_folder(place).maps) {
      if (best && best->mode.name() == script.name()) break;
      try {
        const auto map = content::read_map_for(*catalogue, content::read_file(file), file);
        if (has_zones(*map) && (!best || rank(*map) > rank(*best))) best = map;
      } catch (const content::BadContent&) {
        continue;  // that is for the map's own check to say
      }
    }
  }
  return best ? std::make_shared<const nav::Atlas>(best, catalogue) : nullptr;
}

/// A match gives a fault as "name.lua:12: what".
content::Problem problem_of(std::string_view fault, const std::filesystem::path& file) {
  content::Problem problem{file.string(), 0, "", std::string(fault)};
  const std::string name = file.stem().string() + ".lua:";
  if (!fault.starts_with(name)) return problem;
  std::from_chars(fault.begin() + name.size(), fault.end(), problem.line);
  problem.message = fault.substr(fault.find(' ', name.size()) + 1);
  return problem;
}

/// What ends the match early, if anything does.
std::optional<std::string> fault_in_play(const nav::AtlasPtr& atlas, std::optional<int> turns) {
  try {
    game::Match match =
        game::Match::create(atlas, {.mode = game::Mode::named(atlas->script()->name())}, 1);
    while (match.phase() == game::Phase::running && match.turn() <= turns.value_or(INT_MAX))
      match.advance({});
    return match.result() ? match.result()->error : std::nullopt;
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

}  // namespace

void inspect_script(const std::shared_ptr<const content::Catalogue>& catalogue,
                    const Options& options, Report& report) {
  std::set<std::string> forgotten;
  const script::ScriptPtr script = script::load_script(
      report.file, {.change_lost = [&](const std::string& name) { forgotten.insert(name); }});
  const auto add = [&](std::string_view code, std::string message) {
    report.findings.push_back({code, {report.file.string(), 0, "", std::move(message)}});
  };
  report.summary = "mode";
  const nav::AtlasPtr atlas = map_to_try(*script, report.file.parent_path(), catalogue);
  if (!atlas) {
    return add("no_match", fmt::format("no map beside it has its zones: {}",
                                       fmt::join(script->manifest().zones, ", ")));
  }
  report.summary += ", tried on " + atlas->map().name;
  if (const auto fault = fault_in_play(nav::with_script(atlas, script),
                                       options.drive ? std::nullopt : std::optional(trial_turns))) {
    content::Problem problem = problem_of(*fault, report.file);
    problem.message += fmt::format(" (on the map {})", atlas->map().name);
    report.findings.push_back({"script_error", std::move(problem)});
  }
  for (const std::string& name : forgotten) {
    add("lost_change", fmt::format("{} is changed in a call, and the next call will not see that; "
                                   "keep it in match.memory, or make it local to the function",
                                   content::in_quotes(name)));
  }
}

void find_unusable_script(Inspection& inspection, const std::filesystem::path& map_file) {
  if (!inspection.map().mode.traits().is_scripted) return;
  std::optional<std::string> fault;
  try {
    inspection.atlas = game::with_script_for(inspection.atlas, {}, map_file);
    fault = fault_in_play(inspection.atlas, 0);
  } catch (const std::runtime_error& error) {
    fault = error.what();
  }
  if (fault) inspection.findings.push_back({"no_match", inspection.root["mode"].problem(*fault)});
}

}  // namespace wreckon::cli::check
