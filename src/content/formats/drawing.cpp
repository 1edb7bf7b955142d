#include "formats/drawing.hpp"

#include <fmt/format.h>

#include "formats/text.hpp"
#include "limits.hpp"
#include "wreckon/content/surface.hpp"

namespace wreckon::content {
namespace {

/// Each waypoint gets a copy, so anything but a number is cut down to what the reader will refuse.
Json speed_hint(const Json& speed) {
  return speed.kind == Json::Kind::number ? speed : Json{.line = speed.line};
}

Json path_from(DrawnObject& object) {
  const int line = object.origin.line();
  Properties& properties = object.properties;
  Json path = Json::object(line);
  path.add("loop", properties.take("loop").value_or(Json::of_boolean(object.shape.closed, line)));
  properties.move_values({"width", "walls", "smooth", "closed"}, path);
  properties.move_texts({"surface"}, path);
  const std::optional<Json> speed = properties.take("speed");
  Json& waypoints = path.add("waypoints", Json::array(line));
  for (const Vec2 point : object.shape.points) {
    Json& waypoint =
        waypoints.add(speed ? point_as_object(point, line) : point_as_pair(point, line));
    if (speed) waypoint.add("speed", speed_hint(*speed));
  }
  return path;
}

Json area_from(DrawnObject& object) {
  const int line = object.origin.line();
  if (!object.shape.closed || object.shape.points.size() == 1) {
    object.origin.complain("an obstacle or surface must be a closed shape with a size");
  }
  Json area = Json::object(line);
  Json& polygon = area.add("polygon", Json::array(line));
  for (const Vec2 point : object.shape.points) polygon.add(point_as_pair(point, line));
  if (object.kind != "surface") return area;

  object.properties.move_texts({"surface"}, area);
  object.properties.move_values({"under_roads"}, area);
  const std::string name = lower_case(object.name);
  if (area.find("surface") == nullptr && from_name<Surface>(name)) {
    area.add("surface", Json::of_string(name, line));
  }
  return area;
}

/// A shape with no inside, such as a point, is a circle round its middle.
Json zone_from(DrawnObject& object) {
  constexpr double usual_radius_m = 5;
  const int line = object.origin.line();
  Json zone = Json::object(line);
  if (object.shape.points.size() >= 3 && signed_area(object.shape.points) != 0) {
    Json& polygon = zone.add("polygon", Json::array(line));
    for (const Vec2 point : object.shape.points) polygon.add(point_as_pair(point, line));
  } else {
    zone.add("circle", point_as_pair(object.shape.centre(), line))
        .add(object.properties.take("radius").value_or(Json::of_number(usual_radius_m, line)));
  }
  return zone;
}

Json spawn_from(DrawnObject& object) {
  const int line = object.origin.line();
  Json spawn = point_as_object(object.shape.centre(), line);
  const auto degrees = object.properties.take_number("heading_deg", -most_degrees, most_degrees);
  if (degrees || object.shape.heading != 0) {
    const double heading = degrees ? *degrees * radians_per_degree : object.shape.heading;
    spawn.add("heading", Json::of_number(heading, line));
  }
  object.properties.move_texts({"chassis", "tyres", "driver", "team"}, spawn);
  object.properties.move_values({"weapons"}, spawn);
  return spawn;
}

Json station_from(DrawnObject& object) {
  const int line = object.origin.line();
  Json station = point_as_object(object.shape.centre(), line);
  if (!object.name.empty()) station.add("name", Json::of_string(object.name, line));
  object.properties.move_values({"radius", "turns"}, station);
  if (const Vec2 size = bounds_of(object.shape.points).size();
      size != Vec2{} && station.find("radius") == nullptr) {
    station.add("radius", Json::of_number(std::max({size.x / 2, size.y / 2, 1.0}), line));
  }
  Json& offers = station.add("offers", Json::object(line));
  object.properties.move_values({"repair", "ammunition", "trade"}, offers);
  for (Json& offer : offers.children) {
    if (offer.kind == Json::Kind::boolean) offer.kind = Json::Kind::number;  // a tick is 1
  }
  return station;
}

/// No more than its size as text.
std::size_t least_bytes_in(const Json& value) {
  std::size_t bytes = 2 + value.key.size() + value.text.size();
  for (const Json& child : value.children) bytes += least_bytes_in(child);
  return bytes;
}

}  // namespace

std::span<const std::string> Drawing::classes() {
  static const std::array<std::string, 7> names{"path",    "obstacle",   "surface", "spawn",
                                                "station", "checkpoint", "zone"};
  return names;
}

bool Drawing::is_class(std::string_view kind) { return std::ranges::count(classes(), kind) > 0; }

void Drawing::add(DrawnObject object) {
  if (full_) return;
  const int line = object.origin.line();
  const std::string& kind = object.kind;
  const auto order =
      kind == "checkpoint" ? object.properties.take_number("order", -1e9, 1e9) : std::nullopt;
  Json native = kind == "path"         ? path_from(object)
                : kind == "spawn"      ? spawn_from(object)
                : kind == "station"    ? station_from(object)
                : kind == "zone"       ? zone_from(object)
                : kind == "checkpoint" ? point_as_object(object.shape.centre(), line)
                                       : area_from(object);
  object.properties.move_rest_to_meta(native);

  // A template can make a small file into a huge map, so the limits are kept on the way.
  points_ += object.shape.points.size();
  bytes_ += least_bytes_in(native);
  full_ = points_ > most_drawn_points || bytes_ > most_file_bytes;
  if (full_) {
    return object.origin.complain(fmt::format("the map's objects have more than {} points or {} MB",
                                              most_drawn_points, most_file_bytes >> 20U));
  }
  const Json* width = native.find("width");
  extent_ = merge(extent_,
                  bounds_of(object.shape.points).grown(width != nullptr ? width->number / 2 : 0));
  if (kind == "checkpoint") {
    checkpoints_.emplace_back(order.value_or(object.id.value_or(0)), std::move(native));
    return;
  }
  const std::string section = kind + "s";
  const bool by_name = kind == "path" || kind == "zone";
  if (document_.find(section) == nullptr) {
    document_.add(section, by_name ? Json::object(line) : Json::array(line));
  }
  document_.find(section)->add(by_name ? unique_name(object) : "", std::move(native));
}

Json Drawing::finish() && {
  if (checkpoints_.empty()) return std::move(document_);
  std::ranges::stable_sort(checkpoints_, {}, [](const auto& entry) { return entry.first; });
  Json& list = document_.add("checkpoints", Json::array(checkpoints_.front().second.line));
  for (auto& [order, checkpoint] : checkpoints_) list.add(std::move(checkpoint));
  return std::move(document_);
}

/// Editors let objects share a name, or have none.
std::string Drawing::unique_name(const DrawnObject& object) {
  std::set<std::string>& taken = names_by_class_[object.kind];
  std::string name = object.name;
  const int id = object.id.value_or(static_cast<int>(taken.size()) + 1);
  if (name.empty()) name = fmt::format("{}-{}", object.kind, id);
  while (taken.contains(name)) name += fmt::format("-{}", id);
  taken.insert(name);
  return name;
}

}  // namespace wreckon::content
