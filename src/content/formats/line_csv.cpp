#include <fmt/format.h>

#include "formats/csv_cells.hpp"
#include "formats/formats.hpp"
#include "formats/surveyed_line.hpp"
#include "formats/text.hpp"
#include "geometry/outlines.hpp"
#include "limits.hpp"
#include "wreckon/content/json_reader.hpp"

namespace wreckon::content {
namespace {

using Row = std::vector<std::string_view>;

constexpr double largest_scale = 1e6;

/// Where each quantity stands in a row.
struct Columns {
  std::optional<std::size_t> x, y, right, left, width;
};

/// The runs of letters in a heading: "w_tr_left_m" and "Left (m)" both have "left".
std::vector<std::string> heading_words(std::string_view heading) {
  std::string letters = lower_case(heading);
  std::ranges::replace_if(letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  const Row words = split_words(letters);
  return {words.begin(), words.end()};
}

Columns columns_named(const Row& headings) {
  Columns columns;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const std::vector<std::string> words = heading_words(headings[i]);
    const auto claim = [&](std::optional<std::size_t>& column,
                           std::initializer_list<std::string_view> names) {
      const bool named = std::ranges::find_first_of(words, names) != words.end();
      if (named && !column) column = i;
      return named;
    };
    claim(columns.x, {"x", "xm", "easting"}) || claim(columns.y, {"y", "ym", "northing"}) ||
        claim(columns.right, {"right", "wtrrightm"}) || claim(columns.left, {"left", "wtrleftm"}) ||
        claim(columns.width, {"width"});
  }
  return columns;
}

bool names_other_unit(std::string_view heading) {
  constexpr std::array<std::string_view, 8> units{"mm",   "cm", "km", "ft",
                                                  "feet", "yd", "px", "deg"};
  const std::vector<std::string> words = heading_words(heading);
  return std::ranges::find_first_of(words, units) != words.end();
}

bool names_latitude(const Row& headings) {
  return headings.size() > 1 && std::ranges::any_of(headings, [](std::string_view heading) {
           const std::vector<std::string> words = heading_words(heading);
           return !words.empty() && words.size() <= 2 &&
                  (words[0] == "lat" || words[0] == "latitude");
         });
}

/// Such as "10,5,20,25" for the point (10.5, 20.25).
bool may_have_split_at_decimal_commas(std::string_view row, const Row& cells) {
  return row.find_first_not_of("0123456789-, ") == std::string_view::npos &&
         row.find(',') != std::string_view::npos && std::ranges::count(cells, "") == 0;
}

class LineCsv {
 public:
  LineCsv(std::string_view text, const std::string& file) : file_(file) {
    for (const std::string_view row : split_lines(text)) {
      ++line_;
      read_row(row);
    }
    if (!problems_.empty()) throw BadContent(problems_);
  }

  SurveyedLine take() { return std::move(survey_); }

 private:
  [[noreturn]] void refuse(int line, std::string message) {
    problems_.push_back({file_, line, "", std::move(message)});
    throw BadContent(problems_);
  }

  void complain(std::string message) {
    if (problems_.size() == JsonReader::most_problems) refuse(line_, "too many problems to go on");
    problems_.push_back({file_, line_, "", std::move(message)});
  }

  void read_row(std::string_view row) {
    const Row cells = split_cells(row);
    if (cells.empty()) return;
    if (cells.front().starts_with('#') && !is_spreadsheet_error(cells.front())) {
      if (!read_setting(row) && !in_data_) read_header(split_cells(trimmed(row, " \t#")));
    } else if (in_data_ || begins_data(cells)) {
      // Tables that were pasted together repeat their header.
      if (cells != header_) read_point(row, cells);
    } else if (!read_setting(row)) {
      read_header(cells);  // or a title above it
      last_text_row_ = row;
    }
  }

  bool begins_data(const Row& cells) const {
    const auto is_number = [](std::string_view cell) {
      return CellNumbers().read(cell).has_value();
    };
    const auto numbers = std::ranges::count_if(cells, is_number);
    const auto words = std::ssize(cells) - numbers - std::ranges::count(cells, "");
    return header_ ? numbers > 0 : numbers >= 2 && words <= 1;
  }

  /// Such as "# scale: 10".
  bool read_setting(std::string_view row) {
    const std::string text = lower_case(trimmed(row, " \t\"#,;"));
    const std::size_t colon = text.find_first_of(":=");
    if (colon == std::string::npos) return false;
    const std::string_view name = trimmed(std::string_view(text).substr(0, colon));
    const std::string_view value = trimmed(std::string_view(text).substr(colon + 1), " \t\",;");
    const auto number = [&](double low, double high) {
      const double found = CellNumbers().read(value).value_or(0);
      if (found >= low && found <= high) return found;
      refuse(line_, fmt::format("{} must be a number from {} to {}, not {}", name, low, high,
                                in_quotes(value)));
    };
    if (name == "scale") {
      survey_.scale = number(1 / largest_scale, largest_scale);
    } else if (name == "width") {
      survey_.width_m = number(narrowest_road_m, widest_road_m);
    } else if (name == "loop") {
      if (value != "true" && value != "false") refuse(line_, "loop must be true or false");
      survey_.loop = value == "true";
    } else {
      return false;
    }
    return true;
  }

  void read_header(const Row& cells) {
    const Columns named = columns_named(cells);
    if (!named.x && names_latitude(cells)) latitude_line_ = line_;
    if (!named.x || !named.y) return;
    for (const auto& column : {named.x, named.y, named.right, named.left, named.width}) {
      if (column && names_other_unit(cells[*column])) {
        refuse(line_, "lengths must be in metres, but a heading is " + in_quotes(cells[*column]) +
                          "; take the unit out of it, and add a line such as \"# scale: 0.3048\"");
      }
    }
    columns_ = named;
    header_ = cells;
    header_line_ = line_;
  }

  void settle_columns(const Row& first_row) {
    row_size_ = header_.value_or(first_row).size();
    if (!header_) {
      if (latitude_line_) refuse(*latitude_line_, std::string(degrees_advice));
      const bool looks_like_header =
          last_text_row_.find_first_of(",;\t|") != std::string_view::npos &&
          split_cells(last_text_row_).size() == first_row.size();
      if (looks_like_header) {
        refuse(line_,
               "the header above, " + in_quotes(last_text_row_) + ", names no columns for x and y");
      }
      if (first_row.size() != 2 && first_row.size() != 4) {
        refuse(line_, fmt::format("cannot tell what {} columns mean; put a header above them, such "
                                  "as x_m,y_m,w_tr_right_m,w_tr_left_m",
                                  first_row.size()));
      }
      columns_ = first_row.size() == 2 ? Columns{0, 1} : Columns{0, 1, 2, 3};
      return;
    }
    if (columns_.left.has_value() != columns_.right.has_value()) {
      refuse(header_line_, "the header has a width for only one of right and left");
    }
  }

  void read_point(std::string_view row, const Row& cells) {
    if (!std::exchange(in_data_, true)) settle_columns(cells);
    if (survey_.points.size() == most_waypoints) {
      refuse(line_, fmt::format("there are more than {} points", most_waypoints));
    }
    if (cells.size() > row_size_ && may_have_split_at_decimal_commas(row, cells)) {
      refuse(line_, fmt::format("this row has {} numbers, not {}; if its commas are decimal marks, "
                                "save the file with semicolons between the cells",
                                cells.size(), row_size_));
    }
    const std::size_t problems_before = problems_.size();
    const auto number = [&](std::size_t column) {
      const std::string_view cell = column < cells.size() ? cells[column] : "";
      const auto value = numbers_.read(cell);
      if (!value && problems_.size() == problems_before) {
        complain(fmt::format("column {}: expected a number, found {}", column + 1,
                             cell.empty() ? "nothing" : in_quotes(cell)));
      }
      return value.value_or(0);
    };
    SurveyedLine::Point point{{number(*columns_.x), number(*columns_.y)}, {}, line_};
    if (columns_.right) {
      point.right_and_left = {number(*columns_.right), number(*columns_.left)};
    } else if (columns_.width) {
      point.right_and_left = Vec2{0.5, 0.5} * number(*columns_.width);
    }
    if (numbers_.marks_are_mixed()) {
      refuse(line_,
             "the file has both decimal points and commas in numbers; save it with one "
             "decimal mark and no thousands separators");
    }
    survey_.points.push_back(point);
  }

  const std::string& file_;
  int line_ = 0;
  std::vector<Problem> problems_;
  CellNumbers numbers_;
  std::optional<Row> header_;
  int header_line_ = 0;
  std::optional<int> latitude_line_;
  std::string_view last_text_row_;
  Columns columns_;
  std::size_t row_size_ = 0;
  bool in_data_ = false;
  SurveyedLine survey_;
};

}  // namespace

Json from_line_csv(std::string_view text, const std::string& file, std::optional<double> scale,
                   ReadingNotes& notes) {
  SurveyedLine survey = LineCsv(text, file).take();
  if (scale) survey.scale = scale;
  if (survey.scale.value_or(1) != 1) notes.file_unit = {"scaled", survey.scale};
  return road_along(std::move(survey), file);
}

}  // namespace wreckon::content
