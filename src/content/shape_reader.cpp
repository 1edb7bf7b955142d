#include "shape_reader.hpp"

#include <fmt/format.h>

#include "geometry/outlines.hpp"
#include "limits.hpp"

namespace wreckon::content {
namespace {

std::optional<Polygon> read_outline(const JsonField& field) {
  const JsonField polygon = field["polygon"];
  const JsonField rectangle = field["rectangle"];
  const JsonField circle = field["circle"];
  if ((polygon ? 1 : 0) + (rectangle ? 1 : 0) + (circle ? 1 : 0) != 1) {
    if (field.is(Json::Kind::object))
      field.complain(R"(needs one of "polygon", "rectangle" and "circle")");
    return std::nullopt;
  }
  if (const auto area = read_rectangle(rectangle)) return rectangle_outline(*area);
  if (const auto numbers = read_tuple(circle, 3, "[x, y, radius]")) {
    const double radius_m = circle.items().back().number(0.1, widest_map_m);
    return ellipse_outline({(*numbers)[0], (*numbers)[1]}, {radius_m, radius_m});
  }
  if (!polygon) return std::nullopt;
  Polygon outline;
  for (const JsonField& vertex : polygon.items(most_vertices)) outline.push_back(vertex.point());
  return outline;
}

/// An anticlockwise polygon, or nothing. One drawn by hand may cross itself, which does no harm.
std::optional<Polygon> read_shape(const JsonField& field) {
  const auto outline = read_outline(field);
  if (!outline) return std::nullopt;
  Polygon shape = without_repeats(*outline, true);
  // Surveys hold real slivers, thinner than vertices may be apart.
  if (shape.size() == 2 && signed_area(*outline) != 0) return strip_round({shape[0], shape[1]});
  if (shape.size() < 3) {
    field.complain("a polygon needs at least 3 different points");
  } else if (constexpr double flat_m = 1e-4; in_one_line(shape, flat_m)) {
    field.complain("the polygon has no area");
  } else {
    if (signed_area(shape) < 0) std::ranges::reverse(shape);
    return shape;
  }
  return std::nullopt;
}

/// `shape` is what `field` has been read as.
Zone zone_of(const JsonField& field, Polygon shape) {
  if (!field["circle"]) return Zone::of_polygon(std::move(shape));
  const std::vector<Json>& numbers = field["circle"].value().children;
  return Zone::of_circle({numbers[0].number, numbers[1].number}, numbers[2].number);
}

}  // namespace

std::optional<std::vector<double>> read_tuple(const JsonField& field, std::size_t count,
                                              std::string_view form) {
  if (!field || !field.expect(Json::Kind::array, form)) return std::nullopt;
  std::vector<double> numbers;
  for (const JsonField& item : field.items()) numbers.push_back(item.coordinate());
  if (numbers.size() == count) return numbers;
  field.complain(fmt::format("expected {}, found {} entries", form, numbers.size()));
  return std::nullopt;
}

std::optional<Aabb> read_rectangle(const JsonField& field) {
  const auto numbers = read_tuple(field, 4, "[min x, min y, max x, max y]");
  if (!numbers) return std::nullopt;
  const Aabb area{{(*numbers)[0], (*numbers)[1]}, {(*numbers)[2], (*numbers)[3]}};
  if (std::min(area.size().x, area.size().y) >= min_vertex_gap_m) return area;
  field.complain("in [min x, min y, max x, max y], each max must be above its min");
  return std::nullopt;
}

void read_areas(const JsonField& root, DraftMap& draft) {
  std::size_t points = 0;
  const auto read_within_limit = [&](const JsonField& field) -> std::optional<Polygon> {
    auto shape = read_shape(field);
    const bool was_within = points <= most_drawn_points;
    points += shape ? shape->size() : 0;
    if (points <= most_drawn_points) return shape;
    if (was_within)
      field.complain(fmt::format("the map's shapes have more than {} points", most_drawn_points));
    return std::nullopt;
  };
  for (const JsonField& field : root["obstacles"].items()) {
    std::string meta = field["meta"].meta();
    if (auto shape = read_within_limit(field)) {
      draft.map.obstacles.push_back({std::move(*shape), std::move(meta)});
      draft.origins.obstacles.push_back(field);
    }
  }
  for (const JsonField& field : root["zones"].members(most_zones)) {
    std::string meta = field["meta"].meta();
    auto shape = read_within_limit(field);
    if (field.key().empty() || field.key().size() > most_name_bytes)
      field.complain(fmt::format("a zone's name must have 1 to {} bytes", most_name_bytes));
    if (!shape) continue;
    Zone& zone = draft.map.zones.emplace_back(zone_of(field, std::move(*shape)));
    zone.name = field.key();
    zone.meta = std::move(meta);
  }
  std::ranges::stable_sort(draft.map.zones, {}, &Zone::name);
  for (const JsonField& field : root["surfaces"].items()) {
    SurfaceArea area{{{}, field["surface"].choice<Surface>()},
                     field["meta"].meta(),
                     field["under_roads"].boolean_or(false)};
    if (auto shape = read_within_limit(field)) {
      area.patch.polygon = std::move(*shape);
      draft.map.surfaces.push_back(std::move(area));
    }
  }
}

}  // namespace wreckon::content
