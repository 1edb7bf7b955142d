// Times loading maps, and finding a place on a path.
// Usage: bench_content [MAP...]
#include <fmt/format.h>

#include "support/cpu_time.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/core/dice.hpp"

namespace {

using namespace wreckon;

/// A wavy walled ring with a point about every 5 m.
std::string generated_circuit(int points) {
  std::string text;
  for (int i = 0; i < points; ++i) {
    const double radius_m = points * 5 / (2 * pi) + 30 * std::sin(2 * pi * i / 100);
    const Vec2 at = direction(2 * pi * i / points) * radius_m;
    text += fmt::format("{:.6f},{:.6f},5.5,6.5\n", at.x, at.y);
  }
  return text;
}

void time_queries(const content::Path& path) {
  constexpr int count = 100'000;
  Dice dice(1);
  std::vector<std::pair<double, Vec2>> places;
  for (int i = 0; i < count; ++i) {
    const double along_m = dice.uniform(0, path.length_m);
    places.emplace_back(along_m, path.at(along_m).beside(dice.uniform(-5, 5)));
  }
  const auto each_ns = [&](auto query) {
    return test::cpu_us([&] { std::ranges::for_each(places, query); }) * 1000 / count;
  };
  fmt::print("  {:.1f} km: at {:.0f} ns, locate within 60 m {:.0f} ns, anywhere {:.0f} ns",
             path.length_m / 1000, each_ns([&](const auto& place) { path.at(place.first); }),
             each_ns([&](const auto& place) { path.locate(place.second, place.first, 60); }),
             each_ns([&](const auto& place) { path.locate(place.second); }));
}

void time_map(const std::string& text, const std::filesystem::path& file) {
  std::shared_ptr<const content::Map> map;
  std::array<double, 5> runs_us{};
  for (double& run_us : runs_us)
    run_us = test::cpu_us([&] { map = content::read_map(text, file); });
  std::ranges::sort(runs_us);
  fmt::print("{:<16} {:8.1f} ms", map->name, runs_us[runs_us.size() / 2] / 1000);
  if (!map->paths.empty()) time_queries(map->paths.front());
  fmt::print("\n");
}

}  // namespace

int main(int argc, char** argv) try {
  for (const char* file : std::span(argv, argc).subspan(1))
    time_map(content::read_file(file), file);
  for (const int points : {1'000, 10'000, 100'000}) {
    time_map(generated_circuit(points), fmt::format("{} points.csv", points));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
