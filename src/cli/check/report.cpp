#include "check/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace wreckon::cli::check {
namespace {

using content::Json;

Json in_hundredths(double number) { return Json::of_number(std::round(number * 100) / 100); }

Json as_json(Vec2 point) {
  Json pair = Json::array();
  for (const double metres : {point.x, point.y}) pair.add(in_hundredths(metres));
  return pair;
}

Json as_json(const Report& report, const Branch& branch) {
  Json object = Json::object();
  object.add("file", Json::of_string(report.file.string()));
  Json& paths = object.add("paths", Json::array());
  for (const std::string& name : branch.paths) paths.add(Json::of_string(name));
  object.add("from", as_json(branch.from));
  object.add("to", as_json(branch.to));
  object.add("blocked", Json::of_boolean(branch.blocked));
  if (branch.seconds) object.add("seconds", in_hundredths(*branch.seconds));
  return object;
}

std::string described(const Branch& branch) {
  std::vector<std::string> names(branch.paths.size());
  std::ranges::transform(branch.paths, names.begin(), content::in_quotes);
  const std::string worth =
      branch.blocked    ? "every lap by it is blocked"
      : !branch.seconds ? "the only way"
                        : fmt::format("{} {:.1f} s", *branch.seconds < 0 ? "saves" : "costs",
                                      std::abs(*branch.seconds));
  return fmt::format("branch {}, from ({:.0f}, {:.0f}) to ({:.0f}, {:.0f}): {}",
                     fmt::join(names, ", "), branch.from.x, branch.from.y, branch.to.x, branch.to.y,
                     worth);
}

Json as_json(const Finding& finding) {
  Json object = Json::object();
  object.add("file", Json::of_string(finding.problem.file));
  object.add("line", Json::of_number(std::max(1, finding.problem.line)));
  object.add("where", Json::of_string(finding.problem.where));
  object.add("severity", Json::of_string(finding.code == invalid ? "error" : "warning"));
  object.add("code", Json::of_string(std::string(finding.code)));
  object.add("message", Json::of_string(finding.problem.message));
  if (finding.at) object.add("at", as_json(*finding.at));
  return object;
}

void print_json(const std::vector<Report>& reports, bool ok) {
  Json result = Json::object();
  result.add("ok", Json::of_boolean(ok));
  Json& problems = result.add("problems", Json::array());
  for (const Report& report : reports) {
    for (const Finding& finding : report.findings) problems.add(as_json(finding));
  }
  Json& branches = result.add("branches", Json::array());
  for (const Report& report : reports) {
    for (const Branch& branch : report.branches) branches.add(as_json(report, branch));
  }
  fmt::print("{}\n", compact_json(result));
}

void print_text(const Report& report) {
  if (report.findings.empty()) fmt::print("{}: ok ({})\n", report.file.string(), report.summary);
  for (const Finding& finding : report.findings) fmt::print("{}\n", describe(finding.problem));
  for (const Branch& branch : report.branches) fmt::print("  {}\n", described(branch));
}

}  // namespace

bool print_reports(const std::vector<Report>& reports, bool json) {
  const bool ok =
      std::ranges::all_of(reports, [](const Report& report) { return report.findings.empty(); });
  if (json) {
    print_json(reports, ok);
  } else {
    std::ranges::for_each(reports, print_text);
  }
  return ok;
}

}  // namespace wreckon::cli::check
