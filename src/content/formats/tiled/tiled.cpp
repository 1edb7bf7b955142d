#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/tiled/objects.hpp"

namespace wreckon::content {
namespace {

double pixels_or_zero(const JsonField& field) { return field ? field.coordinate() : 0; }

Json list_of(std::initializer_list<double> numbers, int line) {
  Json list = Json::array(line);
  for (const double number : numbers) list.add(Json::of_number(number, line));
  return list;
}

class TiledConverter {
 public:
  TiledConverter(const JsonField& root, TiledObjects objects, ReadingNotes& notes)
      : root_(root), objects_(std::move(objects)), notes_(notes) {}

  Json convert() && {
    const std::string orientation = root_["orientation"].optional_text().value_or("orthogonal");
    if (orientation != "orthogonal") {
      root_["orientation"].complain("only orthogonal maps load, and this one is " +
                                    in_quotes(orientation));
    }
    Json& document = drawing_.document();
    Properties properties(root_.line());
    properties.add(root_["properties"]);
    metres_per_pixel_ = properties.take_number("metres_per_pixel", 1e-4, 1e4).value_or(1);
    notes_.file_unit = {"pixels", metres_per_pixel_};
    properties.move_texts({"mode", "ground", "circuit"}, document);
    properties.move_values({"bounds", "repeat", "wilderness"}, document);
    properties.move_rest_to_meta(document);
    add_layers(root_["layers"], {});
    fill_in_edges();
    if (drawing_.empty() && document.find("bounds") == nullptr && !incomplete_) {
      root_["layers"].complain(
          fmt::format("no object has the class {}; set each object's Class in Tiled",
                      fmt::join(Drawing::classes(), ", ")));
    }
    return std::move(drawing_).finish();
  }

 private:
  Vec2 in_metres(Vec2 pixels) const { return Vec2{pixels.x, -pixels.y} * metres_per_pixel_; }

  /// `bounds` and `repeat` are as in a native file, or `true` for the whole canvas.
  void fill_in_edges() {
    const auto is_flag = [](const Json& member) {
      return (member.key == "bounds" || member.key == "repeat") &&
             member.kind == Json::Kind::boolean;
    };
    std::vector<Json>& members = drawing_.document().children;
    std::erase_if(members,
                  [&](const Json& member) { return is_flag(member) && member.number == 0; });
    for (Json& member : members) {
      if (!is_flag(member)) continue;
      const auto [low, high] = canvas_for(member.key);
      Json value = member.key == "bounds" ? list_of({low.x, low.y, high.x, high.y}, member.line)
                                          : list_of({high.x - low.x, high.y - low.y}, member.line);
      value.key = member.key;
      member = std::move(value);
    }
  }

  /// An infinite map has no canvas, so its walls go round what is drawn on it.
  Aabb canvas_for(std::string_view key) const {
    constexpr double margin_m = 20;
    if (!root_["infinite"].boolean_or(false)) {
      const Vec2 far = in_metres({root_["width"].coordinate() * root_["tilewidth"].coordinate(),
                                  root_["height"].coordinate() * root_["tileheight"].coordinate()});
      return {{0, far.y}, {far.x, 0}};
    }
    if (key == "bounds" && !drawing_.empty()) return drawing_.extent().grown(margin_m);
    root_["infinite"].complain(fmt::format(
        "an infinite map has no canvas, so \"{}\" needs its numbers, as in a native file", key));
    return {{}, {}};
  }

  void add_layers(const JsonField& layers, Vec2 offset_px) {
    for (const JsonField& layer : layers.items()) {
      const Vec2 origin_px =
          offset_px + Vec2{pixels_or_zero(layer["offsetx"]), pixels_or_zero(layer["offsety"])};
      add_layers(layer["layers"], origin_px);
      for (const JsonField& object : layer["objects"].items()) add_object(object, layer, origin_px);
    }
  }

  void add_object(const JsonField& field, const JsonField& layer, Vec2 origin_px) {
    if (drawing_.full()) return;
    // Decoration by its own class needs no other file.
    const std::string own_kind = tiled_class_of(field);
    const auto object = own_kind.empty() || Drawing::is_class(own_kind) ? objects_.complete(field)
                                                                        : TiledObject{field};
    incomplete_ = incomplete_ || !object;
    if (!object) return;
    const std::string kind = object->kind();
    if (!Drawing::is_class(kind)) return note_if_meant_to_count(*object, layer);
    if (!object->missing_tileset.empty()) field.complain(object->missing_tileset);

    DrawnShape shape = object->outline(metres_per_pixel_);
    shape.heading =
        -(*object)["rotation"].number_or(0, -most_degrees, most_degrees) * radians_per_degree;
    const Vec2 anchor =
        in_metres(origin_px + Vec2{pixels_or_zero(field["x"]), pixels_or_zero(field["y"])});
    for (Vec2& point : shape.points)
      point = to_micrometres(anchor + rotate(in_metres(point), direction(shape.heading)));
    const JsonField id = field["id"];
    drawing_.add({field, kind, (*object)["name"].optional_text().value_or(""),
                  id ? std::optional(id.integer(0, INT32_MAX)) : std::nullopt, std::move(shape),
                  object->properties()});
  }

  /// A slip in its class, the class given to its name or layer in place of it, or a class that
  /// may be in a tileset which is not here.
  void note_if_meant_to_count(const TiledObject& object, const JsonField& layer) {
    if (notes_.ignored.size() == JsonReader::most_problems) return;
    const std::string kind = object.kind();
    if (kind.empty() && !object.missing_tileset.empty()) {
      if (!missing_tilesets_.insert(object.missing_tileset).second) return;
      notes_.ignored.push_back(object.own.problem(
          "objects that have no Class of their own are only decoration without " +
          object.missing_tileset));
      return;
    }
    const auto hint_in = [&](const JsonField& text) {
      return text.is(Json::Kind::string) ? suggestion(text.value().text, Drawing::classes()) : "";
    };
    std::string hint =
        kind.empty() ? hint_in(object["name"]) : suggestion(kind, Drawing::classes());
    if (kind.empty() && hint.empty()) hint = hint_in(layer["class"]);
    if (hint.empty()) return;
    notes_.ignored.push_back(
        object.own.problem(fmt::format("this object is only decoration, since its Class is {}{}",
                                       kind.empty() ? "empty" : in_quotes(kind), hint)));
  }

  JsonField root_;
  TiledObjects objects_;
  ReadingNotes& notes_;
  std::set<std::string> missing_tilesets_;
  Drawing drawing_;
  double metres_per_pixel_ = 1;
  bool incomplete_ = false;  ///< a template could not be read
};

}  // namespace

Json from_tiled(Json tiled, const std::filesystem::path& file, ReadingNotes& notes) {
  // Tiled's many other keys are its own business, so they are not checked.
  JsonReader reader(std::move(tiled), file.string());
  LinkedFiles linked(notes.linked_files);
  Json document = TiledConverter(reader.root(), {reader.root(), file, linked}, notes).convert();
  reader.throw_problems();
  if (std::vector<Problem> elsewhere = linked.problems(); !elsewhere.empty()) {
    throw BadContent(std::move(elsewhere));
  }
  return document;
}

}  // namespace wreckon::content
