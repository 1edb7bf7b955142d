#include "formats/tiled/xml.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <pugixml.hpp>

#include "formats/formats.hpp"
#include "formats/text.hpp"

namespace wreckon::content {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

class TiledXml {
 public:
  TiledXml(std::string_view text, const std::string& file) : file_(file) {
    for (const std::string_view line : split_lines(text))
      line_starts_.push_back(line.data() - text.data());
    const std::string valid = boost::locale::conv::utf_to_utf<char>(text.begin(), text.end());
    if (valid != text) {
      refuse(line_at(std::ranges::mismatch(text, valid).in1 - text.begin()),
             "this is not UTF-8 text; save the file as UTF-8");
    }
    const pugi::xml_parse_result result =
        xml_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) refuse(line_at(result.offset), fmt::format("bad XML: {}", result.description()));
  }

  Json convert() {
    const pugi::xml_node root = xml_.document_element();
    if (!is_one_of(root.name(), {"map", "tileset", "template"})) {
      refuse(line_of(root), "a Tiled map starts with <map>, not " + in_quotes(root.name()));
    }
    Json document = element(root, 0);
    std::erase_if(document.children, [](const Json& member) { return member.key == "type"; });
    document.add("type", Json::of_string(root.name(), document.line));
    return document;
  }

 private:
  [[noreturn]] void refuse(int line, std::string message) const {
    throw BadContent({{file_, line, "", std::move(message)}});
  }

  int line_at(std::ptrdiff_t offset) const {
    return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
  }
  int line_of(const pugi::xml_node& node) const { return line_at(node.offset_debug()); }

  void keep_to_limits(const pugi::xml_node& node, std::size_t depth, std::size_t new_values) {
    constexpr JsonLimits limits;
    values_ += new_values;
    if (depth <= limits.depth / 2 && values_ <= limits.values) return;
    refuse(line_of(node), fmt::format("the file has more than {} values, or is nested over {} deep",
                                      limits.values, limits.depth / 2));
  }

  /// Text that is no number stays text, and whoever needs a number there says so.
  static Json number_or_text(std::string_view text, int line) {
    const auto number = parse_number(trimmed(text));
    return number ? Json::of_number(*number, line) : Json::of_string(std::string(text), line);
  }

  static Json& list_in(Json& object, const std::string& name) {
    Json* list = object.find(name);
    return list != nullptr ? *list : object.add(name, Json::array(object.line));
  }

  Json element(const pugi::xml_node& node, std::size_t depth) {
    const int line = line_of(node);
    Json object = Json::object(line);
    for (const pugi::xml_attribute& attribute : node.attributes()) {
      keep_to_limits(node, depth, 1);
      const std::string_view name = attribute.name();
      const std::string_view value = attribute.value();
      object.add(std::string(name),
                 name == "infinite" ? Json::of_boolean(value == "1", line)
                 : is_one_of(name, {"name", "type", "class", "template", "source"})
                     ? Json::of_string(std::string(value), line)
                     : number_or_text(value, line));
    }
    for (const pugi::xml_node& child : node.children())
      add_child(object, node.name(), child, depth + 1);
    return object;
  }

  void add_child(Json& object, std::string_view owner, const pugi::xml_node& child,
                 std::size_t depth) {
    keep_to_limits(child, depth, 1);
    const std::string name = child.name();
    if (is_one_of(name, {"group", "objectgroup"})) {
      list_in(object, "layers").add(element(child, depth));
    } else if (name == "tileoffset" || (owner == "template" && !name.empty())) {
      object.add(name, element(child, depth));
    } else if (is_one_of(name, {"tileset", "tile", "object"})) {
      list_in(object, name + "s").add(element(child, depth));
    } else if (is_one_of(name, {"polygon", "polyline"})) {
      object.add(name, points(child));
    } else if (is_one_of(name, {"ellipse", "capsule", "point"})) {
      object.add(name, Json::of_boolean(true, object.line));
    } else if (name == "image") {
      object.add("imagewidth", Json::of_number(child.attribute("width").as_double()));
      object.add("imageheight", Json::of_number(child.attribute("height").as_double()));
    } else if (name == "properties") {
      for (const pugi::xml_node& property : child.children("property")) {
        Json& item = list_in(object, name).add(Json::object(line_of(property)));
        item.add("name", Json::of_string(property.attribute("name").value(), item.line));
        item.add("value", property_value(property, depth + 1));
      }
    }
  }

  Json points(const pugi::xml_node& node) {
    const int line = line_of(node);
    Json list = Json::array(line);
    for (const std::string_view pair : split_words(node.attribute("points").value())) {
      keep_to_limits(node, 0, 3);
      const std::size_t comma = std::min(pair.find(','), pair.size());
      const auto x = parse_number(pair.substr(0, comma));
      const auto y = parse_number(pair.substr(std::min(comma + 1, pair.size())));
      if (!x || !y) refuse(line, "expected a point such as 10,20, found " + in_quotes(pair));
      list.add(point_as_object({*x, *y}, line));
    }
    return list;
  }

  Json property_value(const pugi::xml_node& node, std::size_t depth) {
    keep_to_limits(node, depth, 3);
    const int line = line_of(node);
    const std::string_view type = node.attribute("type").value();
    if (type == "list") {
      Json list = Json::array(line);
      for (const pugi::xml_node& item : node.children("item"))
        list.add(property_value(item, depth + 1));
      return list;
    }
    if (type == "class") {
      Json members = Json::object(line);
      for (const pugi::xml_node& member : node.child("properties").children("property"))
        members.add(member.attribute("name").value(), property_value(member, depth + 1));
      return members;
    }
    // Text of several lines is the element's content.
    const std::string_view text = node.attribute("value").as_string(node.text().get());
    if (type == "bool") return Json::of_boolean(text == "true" || text == "1", line);
    if (is_one_of(type, {"int", "float", "object"})) return number_or_text(text, line);
    return Json::of_string(std::string(text), line);
  }

  const std::string& file_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document xml_;
  std::size_t values_ = 0;
};

}  // namespace

Json tiled_xml_as_json(std::string_view text, const std::string& file) {
  return TiledXml(text, file).convert();
}

}  // namespace wreckon::content
