#include "picture.hpp"

#include <fmt/format.h>

#include "svg.hpp"

namespace wreckon::cli::simulate {
namespace {

constexpr double jumped = -1;
// With more cars than this, a key for each would dwarf the picture.
constexpr std::size_t most_captioned_cars = 16;
constexpr int speed_bands = 6;

constexpr auto wall_contact_colour = "#ffd23f";
constexpr auto car_contact_colour = "#ff4fd8";
constexpr auto kill_colour = "#ff3b30";

int speed_band(double speed, double top_speed) {
  return std::min(static_cast<int>(speed / top_speed * speed_bands), speed_bands - 1);
}

const char* band_colour(int band) {
  constexpr std::array<const char*, speed_bands> slow_to_fast{"#d7301f", "#fc8d39", "#fee04b",
                                                              "#7fdc5a", "#35c9d9", "#5b8cff"};
  return slow_to_fast.at(band);
}

/// Calls `draw(stretch, key)` for each run of points that share a key. `keys[i]` belongs to the way
/// to point `i`; a run with a negative key is left out.
template <class Draw>
void for_each_stretch(std::span<const Vec2> points, std::span<const int> keys, Draw draw) {
  for (std::size_t first = 1, end = 1; first < points.size(); first = end) {
    while (end < points.size() && keys[end] == keys[first]) ++end;
    if (keys[first] >= 0) draw(points.subspan(first - 1, end - first + 1), keys[first]);
  }
}

void draw_by_speed(Svg& svg, std::span<const Vec2> points, std::span<const double> speeds,
                   double top_speed, double width_px) {
  std::vector<int> bands;
  for (const double speed : speeds) bands.push_back(speed < 0 ? -1 : speed_band(speed, top_speed));
  for_each_stretch(points, bands, [&](std::span<const Vec2> stretch, int band) {
    svg.polyline(stretch, {.stroke = band_colour(band), .width_px = width_px});
  });
}

void caption_speeds(Svg& svg, double top_speed) {
  for (int band = 0; band < speed_bands; ++band) {
    svg.caption(fmt::format("{:.0f} to {:.0f} m/s", top_speed * band / speed_bands,
                            top_speed * (band + 1) / speed_bands),
                band_colour(band));
  }
}

}  // namespace

void Picture::add(const sim::Outcome& outcome) {
  for (const sim::Track& track : outcome.tracks) {
    Trace& trace = traces_[track.car];
    if (trace.points.empty() || trace.points.back() != track.start.position) {
      trace.points.push_back(track.start.position);
      trace.speeds.push_back(jumped);
    }
    for (const Pose& pose : track.poses) {
      trace.speeds.push_back(distance(trace.points.back(), pose.position) / sim::slice_s);
      trace.points.push_back(pose.position);
    }
  }
  events_.insert(events_.end(), outcome.events.begin(), outcome.events.end());
}

std::string Picture::svg(const game::Match& match) const {
  const content::Map& map = match.atlas()->map();
  Aabb view = map.extent;
  for (const auto& [car, trace] : traces_) view = merge(view, bounds_of(trace.points));
  Svg svg(view);
  svg.map(map);
  draw_traces(svg, match);
  draw_events(svg);
  return svg.text();
}

void Picture::draw_traces(Svg& svg, const game::Match& match) const {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const auto& cars = match.world().cars;
  // A lone car needs no colour to tell it apart, so its colour is its speed.
  const bool alone = traces_.size() == 1 && !cars.empty();
  const double top_speed = cars.empty() ? 0 : catalogue.chassis[cars.front().chassis].top_speed;
  for (const auto& [car, trace] : traces_) {
    if (alone) {
      draw_by_speed(svg, trace.points, trace.speeds, top_speed, 2);
      continue;
    }
    std::vector<int> driven;
    for (const double speed : trace.speeds) driven.push_back(speed < 0 ? -1 : 0);
    const Style style{.stroke = Svg::colour(car - 1), .width_px = 1, .opacity = 0.7};
    for_each_stretch(trace.points, driven,
                     [&](auto stretch, int) { svg.polyline(stretch, style); });
  }
  if (alone) caption_speeds(svg, top_speed);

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
    }
  }
  svg.caption(fmt::format("dots: {} contacts with walls", wall_contacts), wall_contact_colour);
  svg.caption(fmt::format("dots: {} contacts between cars", car_contacts), car_contact_colour);
  svg.caption(fmt::format("rings: {} wrecked", kills), kill_colour);
}

}  // namespace wreckon::cli::simulate
