#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "wreckon/content/map.hpp"

namespace wreckon::cli {

/// XML has no way to write control characters or broken UTF-8, so those are dropped.
std::string xml_escaped(std::string_view text);

/// Colours are the program's own CSS colours, never users' text.
struct Style {
  std::string stroke = "none";
  std::string fill = "none";
  double width_px = 1.5;
  double opacity = 1;
  bool dashed = false;
};

/// A picture of part of the world, on a dark ground. Positions are in metres, with y up. Later
/// shapes lie on top.
class Svg {
 public:
  /// Shows `view`, with a margin round it.
  explicit Svg(const Aabb& view);

  /// One of a set of bright colours that are easy to tell apart.
  static std::string colour(std::size_t index);

  /// A repeating map is drawn as often as it takes to fill the view.
  void map(const content::Map& map);

  void polyline(std::span<const Vec2> points, const Style& style);
  void polygon(std::span<const Vec2> points, const Style& style);
  void box(const Box& box, const Style& style);
  void rectangle(const Aabb& area, const Style& style);
  /// As one element, which is far smaller than one each.
  void rectangles(std::span<const Aabb> areas, const Style& style);
  void circle(Vec2 centre, double radius_m, const Style& style);
  void dot(Vec2 centre, double radius_px, const Style& style);

  // These take any text, and it stays text.
  void label(Vec2 at, std::string_view text, std::string_view colour = "#f2f4f7");
  /// Adds a line to the key below the picture.
  void caption(std::string_view text, std::string_view colour = "#f2f4f7");

  std::string text() const;
  /// Throws std::runtime_error if the file cannot be written.
  void save(const std::filesystem::path& file) const;

 private:
  /// Pixels are measured from the view's corner, since viewers draw in single precision.
  Vec2 to_pixels(Vec2 point) const;
  void trace(std::span<const Vec2> points, bool closed);
  void end_element(const Style& style);
  static void write_text(std::string& out, Vec2 pixels, std::string_view text,
                         std::string_view colour);
  void map_tile(const content::Map& map);
  void road(const content::Path& path);
  void landmarks(const content::Map& map);
  std::string rulers() const;

  Aabb view_;
  double pixels_per_m_;
  Vec2 size_px_;
  std::string body_;
  std::string captions_;
  int caption_count_ = 0;
};

}  // namespace wreckon::cli
