#include "check/check.hpp"

#include <fmt/format.h>

#include <map>

#include "check/inspection.hpp"
#include "wreckon/content/load.hpp"

namespace wreckon::cli::check {
namespace {

namespace fs = std::filesystem;
using content::Json;

struct Report {
  fs::path file;
  std::string summary;  ///< what the file is, if it loads
  std::vector<Finding> findings;

  void add_invalid(const std::vector<content::Problem>& problems) {
    for (const content::Problem& problem : problems) findings.push_back({invalid, problem});
  }
};

std::string summary_of(const content::Map& map) {
  double road_m = 0;
  for (const content::Path& path : map.paths) road_m += path.length_m;
  const std::string road =
      road_m >= 1000 ? fmt::format("{:.1f} km", road_m / 1000) : fmt::format("{:.0f} m", road_m);
  return fmt::format("{} map, {:.0f} x {:.0f} m, {} of road", name_of(map.mode),
                     map.extent.size().x, map.extent.size().y, road);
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
        find_odd_headings, find_blocked_stops, find_unknown_tyres}) {
    find(inspection);
  }
  if (options.drive && reader.problems().empty()) test_drive(inspection);
  std::ranges::move(inspection.findings, std::back_inserter(report.findings));
}

Report inspect(const fs::path& given, const std::shared_ptr<const content::Catalogue>& catalogue,
               const Options& options) {
  Report report{given};
  try {
    report.file = content::find_map(given.string());
    const std::string text = content::read_file(report.file);
    std::vector<content::Problem> ignored;
    Json document = content::native_document(text, report.file, {}, &ignored);
    for (const content::Problem& problem : ignored)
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

std::vector<fs::path> files_named(const std::vector<std::string>& arguments) {
  std::vector<fs::path> files;
  for (const std::string& argument : arguments) {
    if (std::error_code missing; fs::is_directory(argument, missing)) {
      const std::vector<fs::path> maps = content::map_files_in(argument);
      if (maps.empty()) throw content::BadContent({{argument, 0, "", "the folder holds no maps"}});
      files.insert(files.end(), maps.begin(), maps.end());
    } else {
      files.emplace_back(argument);
    }
  }
  return files;
}

void find_shared_names(std::vector<Report>& reports) {
  std::map<fs::path, fs::path> first_files;
  for (Report& report : reports) {
    const fs::path file = report.file.lexically_normal();
    const fs::path& first =
        first_files.try_emplace(file.parent_path() / file.stem(), file).first->second;
    if (first != file) report.add_invalid({content::shared_name(file, first)});
  }
}

Json as_json(const Finding& finding) {
  Json object = Json::object();
  object.add("file", Json::of_string(finding.problem.file));
  object.add("line", Json::of_number(std::max(1, finding.problem.line)));
  object.add("where", Json::of_string(finding.problem.where));
  object.add("severity", Json::of_string(finding.code == invalid ? "error" : "warning"));
  object.add("code", Json::of_string(std::string(finding.code)));
  object.add("message", Json::of_string(finding.problem.message));
  if (finding.at) {
    Json& at = object.add("at", Json::array());
    for (const double metres : {finding.at->x, finding.at->y})
      at.add(Json::of_number(std::round(metres * 100) / 100));
  }
  return object;
}

void print_json(const std::vector<Report>& reports, bool ok) {
  Json result = Json::object();
  result.add("ok", Json::of_boolean(ok));
  Json& problems = result.add("problems", Json::array());
  for (const Report& report : reports) {
    for (const Finding& finding : report.findings) problems.add(as_json(finding));
  }
  fmt::print("{}\n", compact_json(result));
}

void print_text(const Report& report) {
  if (report.findings.empty()) fmt::print("{}: ok ({})\n", report.file.string(), report.summary);
  for (const Finding& finding : report.findings) fmt::print("{}\n", describe(finding.problem));
}

}  // namespace

bool run(const Options& options) {
  std::vector<Report> reports;
  try {
    const auto catalogue = content::load_catalogue(options.catalogue);
    for (const fs::path& file : files_named(options.files))
      reports.push_back(inspect(file, catalogue, options));
    find_shared_names(reports);
  } catch (const content::BadContent& error) {
    reports.emplace_back().add_invalid(error.problems());
  }
  const bool ok =
      std::ranges::all_of(reports, [](const Report& report) { return report.findings.empty(); });
  if (options.json) {
    print_json(reports, ok);
  } else {
    std::ranges::for_each(reports, print_text);
  }
  return ok;
}

}  // namespace wreckon::cli::check
