#include "check/check.hpp"

#include <fmt/format.h>

#include <map>

#include "check/report.hpp"
#include "script_check.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/server/folder_watch.hpp"

namespace wreckon::cli::check {
namespace {

namespace fs = std::filesystem;
using content::Json;

std::string summary_of(const content::Map& map) {
  double road_m = 0;
  for (const content::Path& path : map.paths) road_m += path.length_m;
  const std::string road =
      road_m >= 1000 ? fmt::format("{:.1f} km", road_m / 1000) : fmt::format("{:.0f} m", road_m);
  const bool stage = map.is_raced() && !map.paths[*map.circuit].loop;
  return fmt::format("{} map{}, {:.0f} x {:.0f} m, {} of road", name_of(map.mode),
                     stage ? ", a stage" : "", map.extent.size().x, map.extent.size().y, road);
}

void inspect_map(Json document, const std::shared_ptr<const content::Catalogue>& catalogue,
                 const Options& options, Report& report) {
  content::JsonReader reader(std::move(document), report.file.string());
  content::DraftMap draft = content::build_map(reader, report.file.stem().string());
  content::check_entries(reader.root(), *catalogue);
  reader.check_keys();
  report.add_invalid(reader.problems());
  report.summary = summary_of(draft.map);
  const bool has_terrain = draft.map.extent.low.x <= draft.map.extent.high.x;
  if (!has_terrain) return;

  const content::Index chassis =
      options.chassis ? catalogue->chassis_named(*options.chassis) : catalogue->default_chassis;
  Inspection inspection{std::make_shared<const nav::Atlas>(
                            std::make_shared<const content::Map>(std::move(draft.map)), catalogue),
                        catalogue->chassis[chassis], reader.root(), std::move(draft.origins)};
  for (const auto find :
       {find_paths_through_obstacles, find_narrow_roads, find_narrow_gaps, find_crossed_outlines,
        find_tight_corners, find_unconnected_roads, find_open_loops, find_blocked_spawns,
        find_odd_headings, find_blocked_stops, find_blocked_zones, find_unknown_tyres,
        find_cut_off_spawns, find_ignored_keys, find_no_way_round, find_odd_checkpoints,
        find_unfair_grid, list_branches}) {
    find(inspection);
  }
  const std::size_t found = inspection.findings.size();
  if (reader.problems().empty()) find_unusable_script(inspection, report.file);
  if (options.drive && reader.problems().empty() && inspection.findings.size() == found)
    test_drive(inspection);
  report.branches = std::move(inspection.branches);
  std::ranges::move(inspection.findings, std::back_inserter(report.findings));
}

Report inspect(const fs::path& given, const std::shared_ptr<const content::Catalogue>& catalogue,
               const Options& options) {
  Report report{given};
  try {
    if (content::has_script_extension(given)) {
      inspect_script(catalogue, options, report);
      return report;
    }
    report.file = content::find_map(given.string());
    const std::string text = content::read_file(report.file);
    Json document = content::native_document(text, report.file, {}, &report.notes);
    for (const content::Problem& problem : report.notes.ignored)
      report.findings.push_back({"ignored_object", problem});
    if (document.find("chassis") != nullptr && document.find("paths") == nullptr &&
        document.find("bounds") == nullptr) {
      content::read_catalogue(text, report.file);
      report.summary = "catalogue";
    } else {
      inspect_map(std::move(document), catalogue, options, report);
    }
  } catch (const content::BadContent& error) {
    report.add_invalid(error.problems());
  }
  std::ranges::stable_sort(report.findings, {},
                           [](const Finding& finding) { return finding.problem.line; });
  return report;
}

void inspect_folder(const fs::path& folder,
                    const std::shared_ptr<const content::Catalogue>& catalogue,
                    const Options& options, std::vector<Report>& reports) {
  const content::FolderListing listing = content::list_map_folder(folder);
  const std::size_t before = reports.size();
  for (const fs::path& file : listing.maps) {
    Report report = inspect(file, catalogue, options);
    if (!report.notes.part_of_a_map) reports.push_back(std::move(report));
  }
  for (const fs::path& file : listing.scripts) reports.push_back(inspect(file, catalogue, options));
  if (reports.size() == before)
    reports.emplace_back().add_invalid({{folder.string(), 0, "", "the folder holds no maps"}});
  for (const content::Problem& problem : listing.unread)
    reports.push_back({.findings = {{"unread_file", problem}}});
}

void find_shared_names(std::vector<Report>& reports) {
  std::map<fs::path, fs::path> first_files;
  for (Report& report : reports) {
    if (content::has_script_extension(report.file)) continue;
    const fs::path file = report.file.lexically_normal();
    const fs::path& first =
        first_files.try_emplace(file.parent_path() / file.stem(), file).first->second;
    if (first != file) report.add_invalid({content::shared_name(file, first)});
  }
}

std::vector<Report> inspect_all(const Options& options) {
  std::vector<Report> reports;
  try {
    const auto catalogue = content::load_catalogue(options.catalogue);
    for (const std::string& argument : options.files) {
      if (std::error_code missing; fs::is_directory(argument, missing)) {
        inspect_folder(argument, catalogue, options, reports);
      } else {
        reports.push_back(inspect(argument, catalogue, options));
      }
    }
    find_shared_names(reports);
  } catch (const content::BadContent& error) {
    reports.emplace_back().add_invalid(error.problems());
  }
  return reports;
}

/// Each file that a check reads, with its digest. A folder gives its files.
std::map<fs::path, std::string> contents_of(std::span<const fs::path> sources) {
  std::map<fs::path, std::string> contents;
  for (const fs::path& source : sources) {
    try {
      const content::FolderListing listing = content::list_map_folder(source);
      for (const fs::path& file : listing.maps) contents[file] = content::file_digest(file);
      for (const fs::path& file : listing.scripts) contents[file] = content::file_digest(file);
      for (const content::Problem& unread : listing.unread) contents[unread.file] = "";
    } catch (const content::BadContent&) {
      contents[source] = content::file_digest(source);
    }
  }
  return contents;
}

}  // namespace

bool run(const Options& options) { return print_reports(inspect_all(options), options.json); }

void watch(const Options& options) {
  std::vector<fs::path> given(options.files.begin(), options.files.end());
  if (!options.catalogue.empty()) given.emplace_back(options.catalogue);
  server::FolderWatch watch;
  while (true) {
    std::map<fs::path, std::string> checked = contents_of(given);
    const std::vector<Report> reports = inspect_all(options);
    print_reports(reports, options.json);
    if (!options.json) fmt::print("Watching for saves; press Ctrl-C to stop.\n\n");
    std::fflush(stdout);

    std::vector<fs::path> sources = given;
    for (const Report& report : reports) {
      for (const content::LinkedFile& linked : report.notes.linked_files) {
        sources.push_back(linked.path);
        checked[linked.path] = linked.digest;
      }
    }
    // Other files come and go in a folder of maps, and are no reason to check again.
    for (watch.arm(sources); contents_of(sources) == checked; watch.arm(sources)) watch.wait();
  }
}

}  // namespace wreckon::cli::check
