// The peer for bench_parking: RRTConnect over Reeds-Shepp curves, then simplifyMax. See run.sh.

#include <ompl/base/spaces/ReedsSheppStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <cstdio>
#include <optional>

#include "../parking_case.hpp"
#include "support/cpu_time.hpp"

namespace {

namespace ob = ompl::base;
namespace og = ompl::geometric;
using namespace parking;

constexpr double time_limit_s = 2;
constexpr double border_m = 8;
constexpr double check_every_m = 0.1;

/// An exact rectangle test, measured from the start so that large coordinates do no harm.
class Lot {
 public:
  Lot(const Case& lot, Point origin) {
    for (const Outline& outline : lot.obstacles) {
      for (std::size_t i = 0; i < outline.size(); ++i) {
        const Point a = outline[i] - origin;
        const Point b = outline[(i + 1) % outline.size()] - origin;
        if (a == b) continue;
        const double reach = std::abs(b - a) / 2 + std::hypot(car.length, car.width) / 2;
        edges_.push_back({(a + b) / 2.0, (b - a) / 2.0, reach * reach});
      }
    }
  }

  bool operator()(const ob::State* state) const {
    const auto& axle = *state->as<ob::SE2StateSpace::StateType>();
    const Point facing = std::polar(1.0, axle.getYaw());
    const Point centre =
        Point(axle.getX(), axle.getY()) + facing * (car.length / 2 - car.rear_overhang);
    return std::none_of(edges_.begin(), edges_.end(), [&](const Edge& edge) {
      if (std::norm(edge.middle - centre) > edge.reach_squared) return false;
      const Point middle = (edge.middle - centre) * std::conj(facing);
      const Point half = edge.half * std::conj(facing);
      return std::abs(middle.real()) <= car.length / 2 + std::abs(half.real()) &&
             std::abs(middle.imag()) <= car.width / 2 + std::abs(half.imag()) &&
             std::abs((std::conj(half) * middle).imag()) <=
                 (car.length * std::abs(half.imag()) + car.width * std::abs(half.real())) / 2;
    });
  }

 private:
  struct Edge {
    Point middle;
    Point half;
    double reach_squared;
  };
  std::vector<Edge> edges_;
};

struct Run {
  double first_ms;
  double total_ms;
  double length_m;
};

std::optional<Run> solve(const Case& lot) {
  const Point origin = car.axle_of(lot.from);
  const Point goal = car.axle_of(lot.to) - origin;
  const auto space = std::make_shared<ob::ReedsSheppStateSpace>(car.turn_radius);
  ob::RealVectorBounds bounds(2);
  bounds.low = {std::min(0.0, goal.real()) - border_m, std::min(0.0, goal.imag()) - border_m};
  bounds.high = {std::max(0.0, goal.real()) + border_m, std::max(0.0, goal.imag()) + border_m};
  space->setBounds(bounds);
  const auto state_at = [&](Point axle, double heading) {
    ob::ScopedState<> state(space);
    state = std::vector{axle.real(), axle.imag(), std::remainder(heading, 2 * M_PI)};
    return state;
  };

  og::SimpleSetup setup(space);
  setup.setStateValidityChecker(Lot(lot, origin));
  setup.getSpaceInformation()->setStateValidityCheckingResolution(check_every_m /
                                                                  space->getMaximumExtent());
  setup.setStartAndGoalStates(state_at({}, lot.from.heading), state_at(goal, lot.to.heading));
  setup.setPlanner(std::make_shared<og::RRTConnect>(setup.getSpaceInformation()));
  setup.setup();

  // This form of the time limit starts no thread, so that all the work is timed.
  const double first_us = wreckon::test::cpu_us(
      [&] { setup.solve(ob::timedPlannerTerminationCondition(time_limit_s)); });
  if (!setup.haveExactSolutionPath()) return std::nullopt;
  og::PathGeometric& path = setup.getSolutionPath();
  const double simplify_us =
      wreckon::test::cpu_us([&] { setup.getPathSimplifier()->simplifyMax(path); });
  return Run{first_us / 1000, (first_us + simplify_us) / 1000, path.length()};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: run.sh FOLDER [SEEDS]");
  const int seeds = argc > 2 ? std::stoi(argv[2]) : 15;
  ompl::msg::noOutputHandler();
  ompl::RNG::setSeed(1);
  std::vector<double> all_ms;
  std::vector<double> all_m;
  std::printf("case  solved  first_ms  with_simplifying_ms  length_m\n");
  for (const auto& [number, lot] : read_cases(argv[1])) {
    std::vector<double> first_ms;
    std::vector<double> total_ms;
    std::vector<double> lengths_m;
    for (int seed = 0; seed < seeds; ++seed) {
      const auto run = solve(lot);
      if (!run) continue;
      first_ms.push_back(run->first_ms);
      total_ms.push_back(run->total_ms);
      lengths_m.push_back(run->length_m);
    }
    std::printf("%4d %4zu/%-2d %9.2f %20.2f %9.2f\n", number, first_ms.size(), seeds,
                median(first_ms), median(total_ms), median(lengths_m));
    if (first_ms.empty()) continue;
    all_ms.push_back(median(total_ms));
    all_m.push_back(median(lengths_m));
  }
  std::printf("median of those solved: %.2f ms, %.2f m\n", median(all_ms), median(all_m));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
