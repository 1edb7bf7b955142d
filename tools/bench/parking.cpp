// Plans every parking case in a folder, and has each route judged by separate code.
// Usage: bench_parking FOLDER [VARIATIONS]
// A variation is the same case with its ends swapped or not, turned about the origin and mirrored.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "parking_case.hpp"
#include "support/cpu_time.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/nav/planner.hpp"

namespace {

using namespace wreckon;
using parking::Case;

constexpr int timed_runs = 7;

std::string map_text(const Case& lot) {
  std::vector<std::string> obstacles;
  obstacles.reserve(lot.obstacles.size());
  for (const parking::Outline& outline : lot.obstacles) {
    std::vector<std::string> vertices;
    vertices.reserve(outline.size());
    for (const auto v : outline) vertices.push_back(fmt::format("[{},{}]", v.real(), v.imag()));
    obstacles.push_back(fmt::format(R"({{"polygon":[{}]}})", fmt::join(vertices, ",")));
  }
  return fmt::format(R"({{"format":1,"obstacles":[{}]}})", fmt::join(obstacles, ","));
}

Case varied(Case lot, int variation) {
  const bool mirrored = variation / 2 % 2 == 1;
  const parking::Point pivot = lot.from.centre;
  const auto moved = [&](parking::Point point) {
    return (mirrored ? std::conj(point - pivot) : point - pivot) * std::polar(1.0, 1.0 * variation);
  };
  for (parking::Stance* end : {&lot.from, &lot.to}) {
    *end = {moved(end->centre), (mirrored ? -end->heading : end->heading) + variation};
  }
  for (auto& outline : lot.obstacles) std::ranges::transform(outline, outline.begin(), moved);
  if (variation % 2 == 1) std::swap(lot.from, lot.to);
  return lot;
}

struct Result {
  nav::Plan plan;
  parking::Finding finding;
  double cpu_ms = 0;
};

Result solve(const Case& lot, int runs) {
  const auto map = content::read_map(map_text(lot), "lot.json");
  const auto position = [](const parking::Stance& at) {
    return Vec2{at.centre.real(), at.centre.imag()};
  };
  const auto [length, width, overhang, radius] = parking::car;
  const nav::CarQuery query{.car = {length, width, overhang, radius},
                            .from = {position(lot.from), lot.from.heading},
                            .to = {position(lot.to), lot.to.heading}};
  Result result;
  std::vector<Pose> poses;
  std::vector<double> times_us(runs);
  for (double& time_us : times_us) {
    const nav::Fields cold(map->terrain);
    time_us = test::cpu_us([&] {
      result.plan = nav::plan_journey(cold, query);
      poses = nav::poses_along(result.plan.route, query.car, 0.1);
    });
  }
  std::vector<parking::Stance> stances(poses.size());
  std::ranges::transform(poses, stances.begin(), [](const Pose& pose) {
    return parking::Stance{{pose.position.x, pose.position.y}, pose.heading};
  });
  result.finding = parking::check(stances, lot.from, lot.to, parking::car, lot.obstacles);
  result.cpu_ms = parking::median(times_us) / 1000;
  return result;
}

int run(const char* folder, int variations) {
  std::vector<double> times_ms;
  std::vector<double> lengths_m;
  int faults = 0;
  fmt::print("case  cpu_ms  length_m  changes  expanded  check\n");
  for (const auto& [number, lot] : parking::read_cases(folder)) {
    const auto [plan, finding, cpu_ms] = solve(lot, timed_runs);
    fmt::print("{:4} {:7.2f} {:9.2f} {:8} {:9}  {}", number, cpu_ms, plan.route.length_m(),
               plan.route.direction_changes(), plan.expanded,
               finding.fault.empty() ? "good" : finding.fault);
    faults += !finding.fault.empty();
    times_ms.push_back(cpu_ms);
    lengths_m.push_back(plan.route.length_m());

    int good = 0;
    double slowest_ms = 0;
    double longest_m = 0;
    for (int variation = 1; variation <= variations; ++variation) {
      const Result other = solve(varied(lot, variation), 1);
      good += other.finding.fault.empty();
      slowest_ms = std::max(slowest_ms, other.cpu_ms);
      longest_m = std::max(longest_m, other.plan.route.length_m());
    }
    faults += variations - good;
    if (variations > 0) {
      fmt::print("; {}/{} variations, at worst {:.2f} ms and {:.1f} m", good, variations,
                 slowest_ms, longest_m);
    }
    fmt::print("\n");
  }
  fmt::print("median {:.2f} ms, {:.2f} m; {} faults\n", parking::median(times_ms),
             parking::median(lengths_m), faults);
  return faults == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: bench_parking FOLDER [VARIATIONS]");
  return run(argv[1], argc > 2 ? std::stoi(argv[2]) : 0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
