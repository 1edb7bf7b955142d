#include "check/report.hpp"

#include <fmt/format.h>

namespace wreckon::cli::check {
namespace {

using content::Json;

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
