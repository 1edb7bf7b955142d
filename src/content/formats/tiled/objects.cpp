#include "formats/tiled/objects.hpp"

#include "formats/text.hpp"
#include "geometry/outlines.hpp"

namespace wreckon::content {
namespace {

// The top four bits of a gid say how the tile is flipped.
constexpr std::uint32_t tile_number_bits = 0x0FFF'FFFF;
constexpr std::uint32_t transposed_bit = 0x2000'0000;

std::uint32_t read_gid(const JsonField& field) {
  return static_cast<std::uint32_t>(field.number_or(0, 0, UINT32_MAX));
}

double pixels_or(const JsonField& field, double fallback) {
  return field ? field.coordinate() : fallback;
}

/// Where an object's position lies on its tile, as shares of the size from the top left.
Vec2 anchor_of(const JsonField& tileset) {
  const std::string name = tileset["objectalignment"].optional_text().value_or("unspecified");
  if (name == "unspecified") return {0, 1};
  return {name.ends_with("left")    ? 0
          : name.ends_with("right") ? 1
                                    : 0.5,
          name.starts_with("top")      ? 0
          : name.starts_with("bottom") ? 1
                                       : 0.5};
}

/// A tile in a collection of images has a size of its own.
Vec2 image_size_of(const ObjectTile& tile) {
  Vec2 size{pixels_or(tile.tileset["tilewidth"], 0), pixels_or(tile.tileset["tileheight"], 0)};
  if (!tile.own) return size;
  const JsonField& own = *tile.own;
  size = {pixels_or(own["imagewidth"], size.x), pixels_or(own["imageheight"], size.y)};
  return {pixels_or(own["width"], size.x), pixels_or(own["height"], size.y)};
}

/// A flip mirrors the image within this rectangle, and so does not move it.
Aabb drawn_area_of(const ObjectTile& tile, Vec2 size) {
  const Vec2 image = image_size_of(tile);
  if (size.x == 0) size.x = image.x;
  if (size.y == 0) size.y = image.y;
  Vec2 scale{image.x > 0 ? size.x / image.x : 1, image.y > 0 ? size.y / image.y : 1};
  Vec2 half = size / 2;
  if (tile.tileset["fillmode"].optional_text() == "preserve-aspect-fit") {
    scale.x = scale.y = std::min(scale.x, scale.y);
    half = image * (scale.x / 2);
  }
  const JsonField offset = tile.tileset["tileoffset"];
  const Vec2 anchor = anchor_of(tile.tileset);
  Vec2 centre{(0.5 - anchor.x) * size.x + pixels_or(offset["x"], 0) * scale.x,
              (0.5 - anchor.y) * size.y + pixels_or(offset["y"], 0) * scale.y};
  if (tile.transposed) {
    // It keeps its bottom left corner.
    centre += Vec2{1, 1} * ((size.y - size.x) / 2);
    std::swap(half.x, half.y);
  }
  return {centre - half, centre + half};
}

/// Two half circles, joined by the longer sides.
Polygon capsule_outline(Vec2 size) {
  const double radius = std::min(size.x, size.y) / 2;
  const Vec2 axis = size.x > size.y ? Vec2{1, 0} : Vec2{0, 1};
  const Vec2 reach = axis * (std::abs(size.x - size.y) / 2);
  const Polygon circle = ellipse_outline({}, {radius, radius});
  Polygon outline;
  for (const double end : {1, -1}) {
    for (std::size_t i = 0; i <= circle.size() / 2; ++i)
      outline.push_back(size / 2 + (reach + rotate(circle[i], -left_of(axis))) * end);
  }
  return outline;
}

}  // namespace

std::string tiled_class_of(const JsonField& owner) {
  // Tiled 1.9 alone saves the class as "class".
  std::string kind = owner["class"].optional_text().value_or("");
  if (kind.empty()) kind = owner["type"].optional_text().value_or("");
  return lower_case(trimmed(kind));
}

JsonField TiledObject::operator[](std::string_view key) const {
  const JsonField value = own[key];
  return value || !from_template ? value : (*from_template)[key];
}

std::string TiledObject::kind() const {
  std::string kind = tiled_class_of(own);
  if (kind.empty() && from_template) kind = tiled_class_of(*from_template);
  if (kind.empty() && tile && tile->own) kind = tiled_class_of(*tile->own);
  return kind;
}

Properties TiledObject::properties() const {
  Properties all(own.line());
  all.add(own["properties"]);
  if (from_template) all.inherit((*from_template)["properties"]);
  if (tile && tile->own) all.inherit((*tile->own)["properties"]);
  return all;
}

DrawnShape TiledObject::outline(double metres_per_pixel) const {
  const TiledObject& self = *this;
  const Vec2 size{pixels_or(self["width"], 0), pixels_or(self["height"], 0)};
  const bool own_line = own["polygon"] || own["polyline"];
  const JsonField source = own_line || !from_template ? own : *from_template;
  DrawnShape shape{.closed = !source["polyline"]};
  // Curves are cut into sides by their size in metres.
  const auto in_pixels = [&](Polygon curve) {
    for (Vec2& point : curve) point = point / metres_per_pixel;
    return curve;
  };
  const Vec2 size_m = size * metres_per_pixel;
  if (const JsonField line = source[shape.closed ? "polygon" : "polyline"]) {
    for (const JsonField& point : line.items()) shape.points.push_back(point.point());
  } else if (tile) {
    const Aabb area = drawn_area_of(*tile, size);
    shape.points = {{area.low.x, area.high.y}, area.high, {area.high.x, area.low.y}, area.low};
  } else if (size != Vec2{} && self["ellipse"].boolean_or(false)) {
    shape.points = in_pixels(ellipse_outline(size_m / 2, size_m / 2));
  } else if (size != Vec2{} && self["capsule"].boolean_or(false)) {
    shape.points = in_pixels(capsule_outline(size_m));
  } else if (size != Vec2{}) {
    // Tiled draws a tile that no tileset has from its bottom left corner.
    shape.points = rectangle_outline({{}, {size.x, self["gid"] ? -size.y : size.y}});
  }
  if (shape.points.empty()) shape.points.emplace_back();
  return shape;
}

TiledObjects::TiledObjects(const JsonField& map, std::filesystem::path file, LinkedFiles& linked)
    : file_(std::move(file)), linked_(linked) {
  for (const JsonField& entry : map["tilesets"].items())
    tilesets_.emplace(read_gid(entry["firstgid"]), entry);
}

std::optional<TiledObject> TiledObjects::complete(const JsonField& object) {
  TiledObject whole{object};
  const std::uint32_t own_gid = read_gid(object["gid"]);
  if (const JsonField name = object["template"]) {
    LinkedFiles::File& file = linked_.open(name, file_, "template");
    if (!file.reader) {
      name.complain(file.failure);
      return std::nullopt;
    }
    const JsonField root = file.reader->root();
    whole.from_template = root["object"];
    if (const std::uint32_t gid = read_gid(whole["gid"]);
        gid != 0 && own_gid == 0 && root["tileset"])
      find_tile(whole, root["tileset"], gid, file.path);
  }
  const auto after = tilesets_.upper_bound(own_gid & tile_number_bits);
  if (own_gid != 0 && after != tilesets_.begin())
    find_tile(whole, std::prev(after)->second, own_gid, file_);
  return whole;
}

void TiledObjects::find_tile(TiledObject& object, const JsonField& entry, std::uint32_t gid,
                             const std::filesystem::path& from) {
  JsonField tileset = entry;
  if (const JsonField source = entry["source"]) {
    LinkedFiles::File& file = linked_.open(source, from, "tileset");
    if (!file.reader) {
      object.missing_tileset = file.failure;
      return;
    }
    tileset = file.reader->root();
  }
  if (!tileset.is(Json::Kind::object)) return;
  const auto [tiles, fresh] = tiles_.try_emplace(&tileset.value());
  // Before version 1.2, tiles were an object by id.
  if (const JsonField all = tileset["tiles"]; fresh && all.is(Json::Kind::object)) {
    for (const JsonField& tile : all.members()) {
      const double id = std::clamp<double>(parse_number(tile.key()).value_or(0), 0, UINT32_MAX);
      tiles->second.emplace(static_cast<std::uint32_t>(id), tile);
    }
  } else if (fresh) {
    for (const JsonField& tile : all.items()) tiles->second.emplace(read_gid(tile["id"]), tile);
  }
  object.tile = {.tileset = tileset, .transposed = (gid & transposed_bit) != 0};
  const auto own = tiles->second.find((gid & tile_number_bits) - read_gid(entry["firstgid"]));
  if (own != tiles->second.end()) object.tile->own = own->second;
}

}  // namespace wreckon::content
