#include "formats/formats.hpp"

#include <fmt/format.h>

#include "formats/text.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/content/map_file.hpp"

namespace wreckon::content {
namespace {

constexpr std::array<std::string_view, 6> map_extensions{".json", ".tmj", ".csv",
                                                         ".tsv",  ".map", ".txt"};

std::size_t values_in(const Json& value) {
  std::size_t count = 1;
  for (const Json& child : value.children) count += values_in(child);
  return count;
}

Json from_any_format(std::string_view text, const std::filesystem::path& file,
                     std::optional<double> scale, std::vector<Problem>& ignored) {
  const std::string name = file.string();
  const std::string extension = lower_case(file.extension().string());
  // The journal and tests hand over native text under the map's bare name.
  const bool json = extension == ".json" || extension == ".tmj" || text.starts_with('{');
  if (extension == ".tmx" && !json) {
    throw BadContent({{name, 0, "", "this is Tiled's XML format; save the map as JSON (.tmj)"}});
  }
  if (!json && !has_map_extension(file)) {
    throw BadContent({{name, 0, "",
                       fmt::format("not a map: its name must end in one of {}",
                                   fmt::join(map_extensions, ", "))}});
  }
  if (constexpr std::ptrdiff_t most_lines = 1'000'000;
      !json &&
      std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) > most_lines) {
    throw BadContent({{name, 0, "", fmt::format("the file has more than {} lines", most_lines)}});
  }
  const bool trails = !json && extension == ".txt" && is_trails_text(text);
  if (!json && !trails && extension != ".map") return from_line_csv(text, name, scale);
  if (scale) throw BadContent({{name, 0, "", "only a line CSV takes a scale"}});
  if (!json) return trails ? from_trails_text(text, name) : from_moving_ai(text, name);

  Json document = parse_json(text, name);
  const bool tiled = document.find("layers") != nullptr && document.find("format") == nullptr;
  return tiled ? from_tiled(std::move(document), name, ignored) : std::move(document);
}

}  // namespace

bool has_map_extension(const std::filesystem::path& file) {
  return std::ranges::count(map_extensions, lower_case(file.extension().string())) > 0;
}

Json native_document(std::string_view text, const std::filesystem::path& file,
                     std::optional<double> scale, std::vector<Problem>* ignored) {
  const auto refuse = [&](std::string why) {
    throw BadContent({{file.string(), 0, "", std::move(why)}});
  };
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (trimmed(text, " \t\r\n").empty()) refuse("the file is empty");
  if (text.find('\0') != std::string_view::npos) {
    refuse("the file holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text");
  }
  std::vector<Problem> unwanted;
  Json document = from_any_format(text, file, scale, ignored != nullptr ? *ignored : unwanted);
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
