#include "wilderness_reader.hpp"

namespace wreckon::content {
namespace {

constexpr std::size_t most_stations = 1000;
constexpr std::size_t most_gangs = 1000;
constexpr int largest_gang = 32;

Vec2 read_x_and_y(const JsonField& object) {
  return {object["x"].coordinate(), object["y"].coordinate()};
}

Station read_station(const JsonField& field, std::size_t index) {
  Station station;
  station.name = field["name"].optional_text().value_or("station " + std::to_string(index + 1));
  station.stop = read_x_and_y(field);
  station.radius_m = field["radius"].number_or(station.radius_m, 1, 500);
  station.turns = field["turns"].integer_or(station.turns, 1, 1000);
  for (std::size_t i = 0; i < count_of<Service>; ++i) {
    const auto service = static_cast<Service>(i);
    const double most = service == Service::trade ? 1000 : 1;
    station.offers[service] = field["offers"][name_of(service)].number_or(0, 0, most);
  }
  station.meta = field["meta"].meta();
  return station;
}

Gang read_gang(const JsonField& field) {
  Gang gang;
  gang.role = field["role"].choice_or(gang.role);
  gang.formation = field["formation"].choice_or(gang.formation);
  gang.cars = field["cars"].integer_or(gang.cars, 1, largest_gang);
  gang.escorts = field["escorts"].integer_or(gang.escorts, 0, largest_gang - gang.cars);
  gang.entry = read_entry(field);
  gang.escort_entry = read_entry(field["escort"]);
  if (const JsonField start = field["start"]) gang.start = start.point();
  return gang;
}

std::vector<Gang> usual_gangs() {
  const Entry unarmed{.loadout = {.weapons = std::vector<Mounting>{}}};
  const Gang convoy{.role = Role::trader, .cars = 2, .escorts = 2, .entry = unarmed};
  return {convoy, {.formation = Formation::wedge}, convoy, {.formation = Formation::line}};
}

Waves read_waves(const JsonField& field) {
  Waves waves;
  waves.count = field["count"].integer_or(waves.count, 0, 1000);
  waves.first_size = field["first_size"].integer_or(waves.first_size, 1, largest_gang);
  waves.growth = field["growth"].integer_or(waves.growth, 0, largest_gang);
  waves.rest_turns = field["rest_turns"].integer_or(waves.rest_turns, 0, 10'000);
  waves.every_turns = field["every_turns"].integer_or(waves.every_turns, 1, 10'000);
  waves.peak = field["peak"].number_or(waves.peak, 0.1, 10);
  waves.entry = read_entry(field);
  return waves;
}

}  // namespace

std::vector<Station> read_stations(const JsonField& list) {
  std::vector<Station> stations;
  for (const JsonField& item : list.items(most_stations)) {
    stations.push_back(read_station(item, stations.size()));
  }
  return stations;
}

Wilderness read_wilderness(const JsonField& object) {
  Wilderness wilderness;
  wilderness.sight_m = object["sight"].number_or(wilderness.sight_m, 20, 2000);
  if (!object["gangs"]) wilderness.gangs = usual_gangs();
  for (const JsonField& gang : object["gangs"].items(most_gangs)) {
    wilderness.gangs.push_back(read_gang(gang));
  }
  if (const JsonField waves = object["waves"]) wilderness.waves = read_waves(waves);
  if (const JsonField goal = object["destination"]) {
    wilderness.destination = {read_x_and_y(goal),
                              goal["radius"].number_or(Destination{}.radius_m, 1, 1000)};
  }
  return wilderness;
}

}  // namespace wreckon::content
