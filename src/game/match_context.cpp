#include "match_context.hpp"

#include <algorithm>

namespace wreckon::game {

std::string team_name_in(std::span<const std::string> names, TeamId team) {
  if (team - 1 < names.size()) return names[team - 1];
  std::string number = std::to_string(team);
  // Someone may have given that number to another team as its name.
  while (std::ranges::count(names, number) > 0) number += '\'';
  return number;
}

std::vector<TeamId> teams_in(const sim::World& world) {
  std::vector<TeamId> teams(world.cars.size());
  std::ranges::transform(world.cars, teams.begin(), &sim::Car::team);
  std::ranges::sort(teams);
  teams.erase(std::ranges::unique(teams).begin(), teams.end());
  return teams;
}

}  // namespace wreckon::game
