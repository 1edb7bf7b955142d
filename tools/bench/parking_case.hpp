#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include "support/route_checker.hpp"

// The cases of the Trajectory Planning Competition for Automated Parking.
namespace parking {

using namespace wreckon::test::checker;

inline constexpr Car car{4.689, 1.942, 0.929, 3.006};

struct Case {
  Stance from;
  Stance to;
  std::vector<Outline> obstacles;
};

inline Case read_case(const std::filesystem::path& file) {
  std::ifstream input(file);
  const auto number = [&] {
    double value = 0;
    if (!(input >> value)) throw std::runtime_error(file.string() + ": not a parking case");
    input.ignore();
    return value;
  };
  const auto stance = [&] {
    const Point axle{number(), number()};
    const double heading = number();
    return Stance{axle + std::polar(car.length / 2 - car.rear_overhang, heading), heading};
  };
  Case result{stance(), stance(), {}};
  result.obstacles.resize(static_cast<std::size_t>(number()));
  for (Outline& outline : result.obstacles) outline.resize(static_cast<std::size_t>(number()));
  for (Outline& outline : result.obstacles) {
    for (Point& vertex : outline) vertex = Point{number(), number()};
  }
  return result;
}

/// Every CaseN.csv in a folder, by N.
inline std::map<int, Case> read_cases(const std::filesystem::path& folder) {
  std::map<int, Case> cases;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().stem().string();
    if (name.rfind("Case", 0) == 0) cases[std::stoi(name.substr(4))] = read_case(entry.path());
  }
  return cases;
}

inline double median(std::vector<double> values) {
  if (values.empty()) return NAN;
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace parking
