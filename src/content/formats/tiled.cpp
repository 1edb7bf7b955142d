#include <fmt/format.h>

#include <set>

#include "formats/formats.hpp"
#include "formats/text.hpp"
#include "formats/tiled_properties.hpp"
#include "geometry/outlines.hpp"
#include "limits.hpp"
#include "wreckon/content/surface.hpp"

namespace wreckon::content {
namespace {

constexpr double radians_per_degree = pi / 180;
constexpr double most_degrees = 36'000;

double pixels_or_zero(const Field& field) { return field ? field.coordinate() : 0; }

/// To the micrometre, so that turning a shape leaves no long tails of digits.
Vec2 to_micrometres(Vec2 point) {
  return Vec2{std::round(point.x * 1e6), std::round(point.y * 1e6)} / 1e6;
}

/// An object's shape in world coordinates.
struct TiledShape {
  std::vector<Vec2> points;  ///< just one for a point
  bool closed = false;
  double heading = 0;

  Vec2 centre() const { return to_micrometres(bounds_of(points).centre()); }
};

class TiledConverter {
 public:
  TiledConverter(const Field& root, std::vector<Problem>& ignored) : ignored_(ignored) {
    const std::string orientation = root["orientation"].optional_text().value_or("orthogonal");
    if (orientation != "orthogonal") {
      root["orientation"].complain("only orthogonal maps load, and this one is " +
                                   in_quotes(orientation));
    }
    TiledProperties properties(root);
    metres_per_pixel_ = properties.take_number("metres_per_pixel", 1e-4, 1e4).value_or(1);
    properties.move_texts({"mode", "ground", "circuit"}, document_);
    add_edges(root, properties);
    properties.move_values({"wilderness"}, document_);
    properties.move_rest_to_meta(document_);
    add_layers(root["layers"], {});
    if (points_ == 0 && document_.find("bounds") == nullptr) {
      root["layers"].complain(
          "no object has the class path, obstacle, surface, spawn or station; "
          "set each object's Class in Tiled");
    }
  }

  Json take() { return std::move(document_); }

 private:
  Vec2 in_metres(Vec2 pixels) const { return Vec2{pixels.x, -pixels.y} * metres_per_pixel_; }

  /// `bounds` and `repeat` are as in a native file, or `true` for the whole canvas.
  void add_edges(const Field& root, TiledProperties& properties) {
    for (const std::string_view name : {"bounds", "repeat"}) {
      std::optional<Json> value = properties.take(name);
      if (value && value->kind == Json::Kind::boolean) {
        if (value->number == 0) continue;
        const Vec2 far = in_metres({root["width"].coordinate() * root["tilewidth"].coordinate(),
                                    root["height"].coordinate() * root["tileheight"].coordinate()});
        const int line = value->line;
        value = Json::array(line);
        for (const double number :
             name == "bounds" ? std::vector{0.0, far.y, far.x, 0.0} : std::vector{far.x, -far.y}) {
          value->add(Json::of_number(number, line));
        }
      }
      if (value) document_.add(std::string(name), std::move(*value));
    }
  }

  void add_layers(const Field& layers, Vec2 offset_px) {
    for (const Field& layer : layers.items()) {
      const Vec2 origin_px =
          offset_px + Vec2{pixels_or_zero(layer["offsetx"]), pixels_or_zero(layer["offsety"])};
      add_layers(layer["layers"], origin_px);
      for (const Field& object : layer["objects"].items()) add_object(object, layer, origin_px);
    }
  }

  /// A slip in its class, or the class given to its name or layer in place of it.
  void note_if_meant_to_count(const Field& object, const Field& layer, const std::string& kind) {
    if (ignored_.size() == JsonReader::most_problems) return;
    const auto hint_in = [&](const Field& text) {
      return text.is(Json::Kind::string) ? suggestion(text.value().text, classes_) : "";
    };
    std::string hint = kind.empty() ? hint_in(object["name"]) : suggestion(kind, classes_);
    if (kind.empty() && hint.empty()) hint = hint_in(layer["class"]);
    if (hint.empty()) return;
    ignored_.push_back(
        object.problem(fmt::format("this object is only decoration, since its Class is {}{}",
                                   kind.empty() ? "empty" : in_quotes(kind), hint)));
  }

  void add_object(const Field& object, const Field& layer, Vec2 origin_px) {
    // Tiled 1.9 alone saves the class as "class".
    std::string kind = object["class"].optional_text().value_or("");
    if (kind.empty()) kind = object["type"].optional_text().value_or("");
    kind = lower_case(trimmed(kind));
    const bool decoration = std::ranges::count(classes_, kind) == 0;
    if (object["template"] && (kind.empty() || !decoration)) {
      return object.complain(
          "this object is partly defined in a template file; detach it, or "
          "export the map with \"Detach templates\" on");
    }
    if (decoration) return note_if_meant_to_count(object, layer, kind);
    if (points_ > most_drawn_points) return;

    const TiledShape shape = shape_of(object, origin_px);
    points_ += shape.points.size();
    if (points_ > most_drawn_points) {
      return object.complain(
          fmt::format("the map's objects have more than {} points", most_drawn_points));
    }
    TiledProperties properties(object);
    Json native = kind == "path"      ? path_from(object, shape, properties)
                  : kind == "spawn"   ? spawn_from(object, shape, properties)
                  : kind == "station" ? station_from(object, shape, properties)
                                      : area_from(object, shape);
    if (kind == "surface") add_surface_keys(object, properties, native);
    properties.move_rest_to_meta(native);

    const std::string section = kind + "s";
    if (document_.find(section) == nullptr) {
      document_.add(section,
                    kind == "path" ? Json::object(object.line()) : Json::array(object.line()));
    }
    document_.find(section)->add(kind == "path" ? unique_path_name(object) : "", std::move(native));
  }

  TiledShape shape_of(const Field& object, Vec2 origin_px) const {
    const Vec2 size =
        in_metres({pixels_or_zero(object["width"]), pixels_or_zero(object["height"])});
    TiledShape shape{.closed = !object["polyline"],
                     .heading = -object["rotation"].number_or(0, -most_degrees, most_degrees) *
                                radians_per_degree};
    if (const Field line = object[shape.closed ? "polygon" : "polyline"]) {
      for (const Field& point : line.items()) shape.points.push_back(in_metres(point.point()));
    } else if (object["ellipse"].boolean_or(false) && size != Vec2{}) {
      shape.points = ellipse_outline(size / 2, size / 2);
    } else if (size != Vec2{}) {
      // A tile hangs from its bottom left corner, and everything else from its top left.
      shape.points = rectangle_outline({{}, {size.x, object["gid"] ? -size.y : size.y}});
    }
    if (shape.points.empty()) shape.points.emplace_back();
    const Vec2 anchor = in_metres(origin_px + object.point());
    for (Vec2& point : shape.points)
      point = to_micrometres(anchor + rotate(point, direction(shape.heading)));
    return shape;
  }

  static Json path_from(const Field& object, const TiledShape& shape, TiledProperties& properties) {
    const int line = object.line();
    Json path = Json::object(line);
    const std::optional<Json> loop = properties.take("loop");
    path.add("loop", loop.value_or(Json::of_boolean(shape.closed, line)));
    properties.move_values({"width", "walls", "smooth"}, path);
    properties.move_texts({"surface"}, path);
    const std::optional<Json> speed = properties.take("speed");
    Json& waypoints = path.add("waypoints", Json::array(line));
    for (const Vec2 point : shape.points) {
      Json& waypoint =
          waypoints.add(speed ? point_as_object(point, line) : point_as_pair(point, line));
      if (speed) waypoint.add("speed", speed_hint(*speed));
    }
    return path;
  }

  /// Each waypoint gets a copy, so anything but a number is cut down to what the reader will
  /// refuse.
  static Json speed_hint(const Json& speed) {
    return speed.kind == Json::Kind::number ? speed : Json{.line = speed.line};
  }

  static Json area_from(const Field& object, const TiledShape& shape) {
    if (!shape.closed || shape.points.size() == 1) {
      object.complain("an obstacle or surface must be a polygon, rectangle or ellipse with a size");
    }
    Json area = Json::object(object.line());
    Json& polygon = area.add("polygon", Json::array(object.line()));
    for (const Vec2 point : shape.points) polygon.add(point_as_pair(point, object.line()));
    return area;
  }

  static void add_surface_keys(const Field& object, TiledProperties& properties, Json& area) {
    properties.move_texts({"surface"}, area);
    properties.move_values({"under_roads"}, area);
    const std::string name = lower_case(object["name"].optional_text().value_or(""));
    if (area.find("surface") == nullptr && from_name<Surface>(name)) {
      area.add("surface", Json::of_string(name, object.line()));
    }
  }

  static Json spawn_from(const Field& object, const TiledShape& shape,
                         TiledProperties& properties) {
    Json spawn = point_as_object(shape.centre(), object.line());
    const auto degrees = properties.take_number("heading_deg", -most_degrees, most_degrees);
    if (degrees || shape.heading != 0) {
      spawn.add("heading", Json::of_number(degrees ? *degrees * radians_per_degree : shape.heading,
                                           object.line()));
    }
    properties.move_texts({"chassis", "tyres", "driver", "team"}, spawn);
    properties.move_values({"weapons"}, spawn);
    return spawn;
  }

  static Json station_from(const Field& object, const TiledShape& shape,
                           TiledProperties& properties) {
    const int line = object.line();
    Json station = point_as_object(shape.centre(), line);
    if (const std::string name = object["name"].optional_text().value_or(""); !name.empty()) {
      station.add("name", Json::of_string(name, line));
    }
    properties.move_values({"radius", "turns"}, station);
    if (const Vec2 size = bounds_of(shape.points).size();
        size != Vec2{} && station.find("radius") == nullptr) {
      station.add("radius", Json::of_number(std::max({size.x / 2, size.y / 2, 1.0}), line));
    }
    Json& offers = station.add("offers", Json::object(line));
    properties.move_values({"repair", "ammunition", "trade"}, offers);
    for (Json& offer : offers.children) {
      if (offer.kind == Json::Kind::boolean) offer.kind = Json::Kind::number;  // a tick is 1
    }
    return station;
  }

  /// Tiled lets objects share a name, or have none. Their ids last from save to save.
  std::string unique_path_name(const Field& object) {
    std::string name = object["name"].optional_text().value_or("");
    if (name.empty() || path_names_.contains(name)) {
      const int id =
          object["id"].integer_or(static_cast<int>(path_names_.size()) + 1, 0, INT32_MAX);
      name = fmt::format("{}-{}", name.empty() ? "path" : name, id);
    }
    path_names_.insert(name);
    return name;
  }

  std::vector<Problem>& ignored_;
  const std::vector<std::string> classes_{"path", "obstacle", "surface", "spawn", "station"};
  Json document_ = empty_document();
  double metres_per_pixel_ = 1;
  std::size_t points_ = 0;
  std::set<std::string> path_names_;
};

}  // namespace

Json from_tiled(Json tiled, const std::string& file, std::vector<Problem>& ignored) {
  // Tiled's many other keys are its own business, so they are not checked.
  JsonReader reader(std::move(tiled), file);
  Json document = TiledConverter(reader.root(), ignored).take();
  reader.throw_problems();
  return document;
}

}  // namespace wreckon::content
