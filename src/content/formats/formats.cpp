#include "formats/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/text.hpp"
#include "formats/tiled/xml.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/core/text.hpp"

namespace wreckon::content {
namespace {

std::size_t values_in(const Json& value) {
  std::size_t count = 1;
  for (const Json& child : value.children) count += values_in(child);
  return count;
}

/// A native, Tiled or GeoJSON document, told apart by its keys.
Json from_tree(Json document, const std::filesystem::path& file, ReadingNotes& notes) {
  if (document.find("format") != nullptr) return document;
  const Json* type = document.find("type");
  if (type != nullptr && (type->text == "tileset" || type->text == "template")) {
    notes.part_of_a_map = true;
    throw BadContent({{file.string(), 0, "", "this is a Tiled " + type->text + ", not a map"}});
  }
  if (document.find("layers") != nullptr || (type != nullptr && type->text == "map"))
    return from_tiled(std::move(document), file, notes);
  const bool geojson = is_geojson(document) || lower_case(file.extension().string()) == ".geojson";
  if (!geojson) return document;
  notes.file_unit = {"degrees", std::nullopt};
  return from_geojson(std::move(document), file.string());
}

Json from_any_format(std::string_view text, const std::filesystem::path& file,
                     std::optional<double> scale, ReadingNotes& notes) {
  const std::string name = file.string();
  const std::string extension = lower_case(file.extension().string());
  const auto refuse = [&](std::string why) { throw BadContent({{name, 0, "", std::move(why)}}); };
  // The journal and tests hand over native text under the map's bare name.
  const bool json = extension == ".json" || extension == ".tmj" || extension == ".geojson" ||
                    text.starts_with('{');
  if (!json && !has_map_extension(file)) {
    refuse(
        fmt::format("not a map: its name must end in one of {}", fmt::join(map_extensions, ", ")));
  }
  if (constexpr std::ptrdiff_t most_lines = 1'000'000;
      !json &&
      std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) > most_lines) {
    refuse(fmt::format("the file has more than {} lines", most_lines));
  }
  const bool xml = !json && extension == ".tmx";
  const bool trails = !json && extension == ".txt" && is_trails_text(text);
  if (!json && !xml && !trails && extension != ".map")
    return from_line_csv(text, name, scale, notes);
  if (scale) refuse("only a line CSV takes a scale");
  if (!json && !xml) return trails ? from_trails_text(text, name) : from_moving_ai(text, name);
  return from_tree(xml ? tiled_xml_as_json(text, name) : parse_json(text, name), file, notes);
}

}  // namespace

bool has_map_extension(const std::filesystem::path& file) {
  return std::ranges::count(map_extensions, lower_case(file.extension().string())) > 0;
}

Json native_document(std::string_view text, const std::filesystem::path& file,
                     std::optional<double> scale, ReadingNotes* notes) {
  const auto refuse = [&](std::string why) {
    throw BadContent({{file.string(), 0, "", std::move(why)}});
  };
  text = without_byte_order_mark(text);
  if (trimmed(text, " \t\r\n").empty()) refuse("the file is empty");
  if (text.find('\0') != std::string_view::npos) {
    refuse("the file holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text");
  }
  ReadingNotes unwanted;
  Json document = from_any_format(text, file, scale, notes != nullptr ? *notes : unwanted);
  // Whatever loads must load again from its native form.
  if (values_in(document) > JsonLimits{}.values) {
    refuse(fmt::format("as a native file, the map has more than {} values", JsonLimits{}.values));
  }
  return document;
}

Json empty_document() {
  Json document = Json::object();
  document.add("format", Json::of_number(1));
  return document;
}

Json point_as_pair(Vec2 point, int line) {
  Json pair = Json::array(line);
  pair.children.reserve(2);
  pair.add(Json::of_number(point.x, line));
  pair.add(Json::of_number(point.y, line));
  return pair;
}

Json point_as_object(Vec2 point, int line) {
  Json object = Json::object(line);
  object.children.reserve(4);
  object.add("x", Json::of_number(point.x, line));
  object.add("y", Json::of_number(point.y, line));
  return object;
}

}  // namespace wreckon::content
