#include "picture.hpp"

#include <fmt/format.h>

#include "svg.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/nav/racing_line.hpp"

namespace wreckon::cli::simulate {
namespace {

// With more cars than this, a key for each would dwarf the picture.
constexpr std::size_t most_captioned_cars = 16;
constexpr int speed_bands = 6;

constexpr auto wall_contact_colour = "#ffd23f";
constexpr auto car_contact_colour = "#ff4fd8";
constexpr auto script_colour = "#ffffff";
constexpr auto kill_colour = "#ff3b30";

int speed_band(double speed, double top_speed) {
  return std::min(static_cast<int>(speed / top_speed * speed_bands), speed_bands - 1);
}

const char* band_colour(int band) {
  constexpr std::array<const char*, speed_bands> slow_to_fast{"#d7301f", "#fc8d39", "#fee04b",
                                                              "#7fdc5a", "#35c9d9", "#5b8cff"};
  return slow_to_fast.at(band);
}

void caption_speeds(Svg& svg, double top_speed) {
  for (int band = 0; band < speed_bands; ++band) {
    svg.caption(fmt::format("{:.0f} to {:.0f} m/s", top_speed * band / speed_bands,
                            top_speed * (band + 1) / speed_bands),
                band_colour(band));
  }
}

void draw_checkpoints(Svg& svg, const nav::Course& course) {
  constexpr auto colour = "#9fb4cc";
  for (const nav::Checkpoint& checkpoint : course.checkpoints()) {
    for (const nav::Gate& gate : checkpoint.gates)
      svg.polyline(std::array{gate.line.a, gate.line.b},
                   {.stroke = colour, .width_px = 1, .opacity = 0.7});
  }
  svg.caption(fmt::format("lines across the road, checkpoints: {}", course.checkpoints().size()),
              colour);
}

/// Along the route that is quickest for this car.
void draw_racing_line(Svg& svg, const nav::Atlas& atlas, const sim::Car& car) {
  const content::Chassis& chassis = atlas.catalogue().chassis[car.chassis];
  const auto lines = atlas.course().lines(atlas.course().quickest_route(car.chassis, car.tyres));
  const nav::RacingLine& line = lines->lanes(car.chassis, car.tyres).fastest;
  const auto band_at = [&](std::size_t i) {
    return speed_band(line.points[i].speed, chassis.top_speed);
  };
  std::vector<Vec2> stretch{line.points[lines->loop() ? line.points.size() - 1 : 0].position};
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    stretch.push_back(line.points[i].position);
    if (i + 1 < line.points.size() && band_at(i + 1) == band_at(i)) continue;
    svg.polyline(stretch, {.stroke = band_colour(band_at(i)), .width_px = 2.5});
    stretch = {line.points[i].position};
  }
  svg.caption(fmt::format("the racing line for {} on {} tyres, {:.1f} s a lap, by speed:",
                          chassis.name, atlas.catalogue().tyres[car.tyres].name, line.lap_s));
  caption_speeds(svg, chassis.top_speed);
}

/// Those that the mode placed, where they are at the end.
void draw_objects(Svg& svg, const sim::World& world) {
  for (const sim::Object& object : world.objects) {
    if (object.owner) continue;
    svg.circle(object.position, object.radius_m, {.stroke = script_colour});
    svg.label(object.position - Vec2{0, 2 * object.radius_m}, object.kind, script_colour);
  }
}

}  // namespace

void Picture::add(const sim::Outcome& outcome) {
  for (const sim::Track& track : outcome.tracks) {
    Trace& trace = traces_[track.car];
    if (trace.empty() || trace.back().back() != track.start.position)
      trace.push_back({track.start.position});
    for (const Pose& pose : track.poses) trace.back().push_back(pose.position);
  }
  events_.insert(events_.end(), outcome.events.begin(), outcome.events.end());
}

std::string Picture::svg(const game::Match& match) const {
  const content::Map& map = match.atlas()->map();
  Aabb view = map.extent;
  for (const auto& [car, trace] : traces_) {
    for (const std::vector<Vec2>& stretch : trace) view = merge(view, bounds_of(stretch));
  }
  Svg svg(view);
  svg.map(map);
  draw_traces(svg, match);
  if (match.mode().traits().races) {
    draw_checkpoints(svg, match.atlas()->course());
    draw_racing_line(svg, *match.atlas(), match.world().cars.front());
  }
  draw_objects(svg, match.world());
  draw_events(svg);
  return svg.text();
}

void Picture::draw_traces(Svg& svg, const game::Match& match) const {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const auto& cars = match.world().cars;
  for (const auto& [car, trace] : traces_) {
    const Style style{.stroke = Svg::colour(car - 1), .width_px = 1, .opacity = 0.7};
    for (const std::vector<Vec2>& stretch : trace) svg.polyline(stretch, style);
  }

  for (const sim::Car& car : cars) {
    const std::string colour = Svg::colour(car.id - 1);
    svg.box(sim::body_of(catalogue, car),
            {.stroke = colour, .fill = car.drivable() ? colour : "#000"});
    if (cars.size() > most_captioned_cars) continue;
    svg.label(car.position(), std::to_string(car.id), colour);
    svg.caption(fmt::format("car {}: {} in {}, {}", car.id, catalogue.drivers[car.driver].name,
                            catalogue.chassis[car.chassis].name, name_of(car.status)),
                colour);
  }
}

void Picture::draw_events(Svg& svg) const {
  int wall_contacts = 0;
  int car_contacts = 0;
  int kills = 0;
  std::map<std::string, int> of_script;
  for (const sim::Event& event : events_) {
    if (event.type == sim::EventType::impact) {
      ++(event.other ? car_contacts : wall_contacts);
      svg.dot(*event.at, 3,
              {.stroke = "#000",
               .fill = event.other ? car_contact_colour : wall_contact_colour,
               .width_px = 0.5});
    } else if (event.type == sim::EventType::kill) {
      ++kills;
      svg.dot(*event.at, 9, {.stroke = kill_colour, .width_px = 2});
    } else if (event.type == sim::EventType::script) {
      const auto kind = of_script.try_emplace(*event.name).first;
      ++kind->second;
      if (event.at) svg.dot(*event.at, 5, {.stroke = script_colour});
    }
  }
  svg.caption(fmt::format("dots, contacts with walls: {}", wall_contacts), wall_contact_colour);
  svg.caption(fmt::format("dots, contacts between cars: {}", car_contacts), car_contact_colour);
  svg.caption(fmt::format("rings, cars wrecked: {}", kills), kill_colour);
  for (const auto& [name, count] : of_script)
    svg.caption(fmt::format("small rings, the mode's \"{}\" events: {}", name, count),
                script_colour);
}

}  // namespace wreckon::cli::simulate
