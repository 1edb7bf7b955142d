#include "svg.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <iterator>

#include "write_file.hpp"

namespace wreckon::cli {
namespace {

constexpr double picture_px = 1400;
constexpr double caption_px = 20;
constexpr double least_width_px = 600;
constexpr auto ruler_colour = "#aab2bf";
constexpr std::array round_steps{1.0, 2.0, 5.0, 10.0, 20.0};

Aabb with_margin(const Aabb& view) {
  constexpr double least_margin_m = 2;
  const Aabb area = view.low.x <= view.high.x ? view : around({});
  return area.grown(std::max(least_margin_m, 0.03 * std::max(area.size().x, area.size().y)));
}

}  // namespace

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char32_t c : boost::locale::conv::utf_to_utf<char32_t>(std::string(text))) {
    if (c < U' ' || c == U'\uFFFE' || c == U'\uFFFF') continue;
    if (c == U'<') {
      escaped += "&lt;";
    } else if (c == U'>') {
      escaped += "&gt;";
    } else if (c == U'&') {
      escaped += "&amp;";
    } else {
      escaped += boost::locale::conv::utf_to_utf<char>(&c, &c + 1);
    }
  }
  return escaped;
}

Svg::Svg(const Aabb& view)
    : view_(with_margin(view)),
      pixels_per_m_(picture_px / std::max(view_.size().x, view_.size().y)),
      size_px_(view_.size() * pixels_per_m_) {}

std::string Svg::colour(std::size_t index) {
  constexpr std::array colours{"#ff6b5e", "#4db8ff", "#ffd23f", "#5ee08a", "#d08bff", "#ff9f43",
                               "#4de3d6", "#ff7ab8", "#c3e85a", "#8f9bff", "#e8c9a0", "#ffffff"};
  return colours[index % colours.size()];
}

Vec2 Svg::to_pixels(Vec2 point) const {
  return Vec2{point.x - view_.low.x, view_.high.y - point.y} * pixels_per_m_;
}

void Svg::trace(std::span<const Vec2> points, bool closed) {
  for (const Vec2& point : points) {
    const Vec2 at = to_pixels(point);
    fmt::format_to(std::back_inserter(body_), "{}{:.2f},{:.2f}",
                   &point == points.data() ? 'M' : ' ', at.x, at.y);
  }
  if (closed && !points.empty()) body_ += 'Z';
}

void Svg::end_element(const Style& style) {
  const auto out = std::back_inserter(body_);
  fmt::format_to(out, R"(" fill="{}" stroke="{}" stroke-width="{:.2f}")", style.fill, style.stroke,
                 style.width_px);
  if (style.opacity < 1) fmt::format_to(out, R"( opacity="{:.2f}")", style.opacity);
  body_ += style.dashed ? " stroke-dasharray=\"6 7\"/>\n" : "/>\n";
}

void Svg::polyline(std::span<const Vec2> points, const Style& style) {
  body_ += "<path d=\"";
  trace(points, false);
  end_element(style);
}

void Svg::polygon(std::span<const Vec2> points, const Style& style) {
  body_ += "<path d=\"";
  trace(points, true);
  end_element(style);
}

void Svg::box(const Box& box, const Style& style) { polygon(box.corners(), style); }

void Svg::rectangle(const Aabb& area, const Style& style) { rectangles({&area, 1}, style); }

void Svg::rectangles(std::span<const Aabb> areas, const Style& style) {
  body_ += "<path d=\"";
  for (const Aabb& area : areas) {
    trace(std::array{area.low, Vec2{area.high.x, area.low.y}, area.high,
                     Vec2{area.low.x, area.high.y}},
          true);
  }
  end_element(style);
}

void Svg::circle(Vec2 centre, double radius_m, const Style& style) {
  dot(centre, radius_m * pixels_per_m_, style);
}

void Svg::dot(Vec2 centre, double radius_px, const Style& style) {
  const Vec2 at = to_pixels(centre);
  fmt::format_to(std::back_inserter(body_), R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f})", at.x,
                 at.y, radius_px);
  end_element(style);
}

void Svg::write_text(std::string& out, Vec2 pixels, std::string_view text,
                     std::string_view colour) {
  fmt::format_to(
      std::back_inserter(out),
      R"(<text x="{:.1f}" y="{:.1f}" fill="{}" stroke="#14171c" stroke-width="3" paint-order="stroke">{}</text>)"
      "\n",
      pixels.x, pixels.y, colour, xml_escaped(text));
}

void Svg::label(Vec2 at, std::string_view text, std::string_view colour) {
  constexpr Vec2 clear_of_the_point{7, -7};
  write_text(body_, to_pixels(at) + clear_of_the_point, text, colour);
}

void Svg::caption(std::string_view text, std::string_view colour) {
  write_text(captions_, {caption_px, size_px_.y + caption_px * ++caption_count_}, text, colour);
}

/// Ticks along the top and left, at round coordinates, from which to read off a place.
std::string Svg::rulers() const {
  constexpr double least_gap_px = 110;
  const double least_m = least_gap_px / pixels_per_m_;
  const double decade_m = std::pow(10, std::floor(std::log10(least_m)));
  const double step_m = decade_m * *std::ranges::lower_bound(round_steps, least_m / decade_m);
  std::string text;
  const auto add_ticks = [&](double Vec2::* axis, char name, std::string_view tick, Vec2 label_px) {
    const auto last = static_cast<std::int64_t>(std::floor(view_.high.*axis / step_m));
    for (auto i = static_cast<std::int64_t>(std::ceil(view_.low.*axis / step_m)); i <= last; ++i) {
      Vec2 place{view_.low.x, view_.high.y};
      place.*axis = static_cast<double>(i) * step_m;
      const Vec2 at = to_pixels(place);
      if (at.*axis < least_gap_px / 2) continue;  // the corner has no room for both rulers
      text += fmt::format(R"(<path d="M{:.1f},{:.1f}{}" stroke="{}"/>)", at.x, at.y, tick,
                          ruler_colour);
      write_text(text, at + label_px, fmt::format("{} {:.13g}", name, place.*axis), ruler_colour);
    }
  };
  add_ticks(&Vec2::x, 'x', "v12", {4, 14});
  add_ticks(&Vec2::y, 'y', "h12", {15, 5});
  return text;
}

std::string Svg::text() const {
  const double key_px = caption_count_ > 0 ? caption_px * (caption_count_ + 0.7) : 0;
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}")"
      R"( font-family="sans-serif" font-size="14" stroke-linejoin="round" stroke-linecap="round">)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"#14171c\"/>\n"
      "<svg width=\"{2:.0f}\" height=\"{3:.0f}\">\n{4}</svg>\n{5}{6}</svg>\n",
      std::max(size_px_.x, least_width_px), size_px_.y + key_px, size_px_.x, size_px_.y, body_,
      rulers(), captions_);
}

void Svg::save(const std::filesystem::path& file) const { write_file(file, text()); }

}  // namespace wreckon::cli
