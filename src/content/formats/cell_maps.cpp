#include <fmt/format.h>

#include "formats/formats.hpp"
#include "formats/text.hpp"
#include "limits.hpp"
#include "wreckon/content/problem.hpp"

namespace wreckon::content {
namespace {

/// Wide enough for a car to pass down a corridor of one cell.
constexpr double moving_ai_cell_m = 4;
/// Wide enough for a car to turn in.
constexpr double trails_cell_m = 12;

/// A file that draws a map with a character for each cell.
class CellText {
 public:
  CellText(std::string_view text, const std::string& file)
      : file_(file),
        lines_(split_lines(text)),
        ends_its_last_line_(text.ends_with('\n') || text.ends_with('\r')) {}

  [[noreturn]] void refuse(std::size_t index, std::string message) const {
    const std::size_t line = std::min(index + 1, lines_.size());
    throw BadContent({{file_, static_cast<int>(line), "", std::move(message)}});
  }

  /// The words of the next line that has any.
  std::vector<std::string_view> next_words() {
    skip_empty_lines();
    return next_ < lines_.size() ? split_words(lines_[next_++]) : std::vector<std::string_view>{};
  }

  [[noreturn]] void refuse_last_line(std::string message) const {
    refuse(next_ - 1, std::move(message));
  }

  int read_side(std::string_view word) const {
    const double side = parse_number(word).value_or(0);
    if (side < 1 || side > most_cells_a_side || side != std::floor(side)) {
      refuse_last_line(fmt::format("a side must be from 1 to {} cells, not {}", most_cells_a_side,
                                   in_quotes(word)));
    }
    return static_cast<int>(side);
  }

  /// The rest of the file as native `cells`. Where a space is a free cell, an editor may have
  /// trimmed some from the end of a row.
  Json read_rows(int columns, int rows, double size_m, std::string_view free,
                 std::string_view blocked) {
    const bool spaces_count = free.find(' ') != std::string_view::npos;
    if (std::ssize(lines_) - std::ptrdiff_t(next_) > rows) skip_empty_lines(spaces_count);
    first_row_ = next_;
    Json list = Json::array(line_of_row(0));
    for (int row = 0; row < rows; ++row, ++next_) {
      if (next_ >= lines_.size()) {
        refuse(next_, fmt::format("the file ends after {} of its {} rows", row, rows));
      }
      std::string cells(lines_[next_].substr(0, lines_[next_].find_last_not_of(" \t") + 1));
      const bool maybe_cut_short = next_ + 1 == lines_.size() && !ends_its_last_line_ &&
                                   lines_[next_].find_first_not_of('#') == std::string::npos;
      if (spaces_count && !maybe_cut_short && std::ssize(cells) < columns)
        cells.resize(columns, ' ');
      if (std::ssize(cells) != columns) {
        refuse(next_, fmt::format("this row has {} cells, not {}", cells.size(), columns));
      }
      for (char& cell : cells) cell = native_cell(cell, free, blocked);
      list.add(Json::of_string(std::move(cells), line_of_row(row)));
    }
    if (!next_words().empty()) refuse_last_line(fmt::format("there are more than {} rows", rows));
    Json cells = Json::object(list.line);
    cells.add("size", Json::of_number(size_m));
    cells.add("rows", std::move(list));
    return cells;
  }

  // These are for after `read_rows`.
  int line_of_row(int row) const { return static_cast<int>(first_row_) + row + 1; }
  std::string_view row_text(int row) const { return lines_[first_row_ + row]; }

 private:
  void skip_empty_lines(bool spaces_count = false) {
    while (next_ < lines_.size() && (spaces_count ? lines_[next_] : trimmed(lines_[next_])).empty())
      ++next_;
  }

  char native_cell(char cell, std::string_view free, std::string_view blocked) const {
    if (free.find(cell) != std::string_view::npos) return '.';
    if (blocked.find(cell) != std::string_view::npos) return '#';
    refuse(next_,
           fmt::format("unknown cell {}; free cells are any of {}, and blocked ones any of {}",
                       in_quotes({&cell, 1}), in_quotes(free), in_quotes(blocked)));
  }

  const std::string& file_;
  std::vector<std::string_view> lines_;
  bool ends_its_last_line_;
  std::size_t next_ = 0;
  std::size_t first_row_ = 0;
};

/// In cells, from the top left.
struct StartCell {
  int column = 0;
  int row = 0;
};

/// The way with the longest clear run. Ties go to the way that leads most nearly at the rival, and
/// then at the middle of the map, so that mirrored or turned starts get mirrored or turned
/// headings.
double start_heading(const Json& rows, StartCell own, StartCell rival, bool second) {
  const auto height = std::ssize(rows.children);
  const auto width = std::ssize(rows.children.front().text);
  const auto merit = [&](Vec2 way) {
    int run = 0;
    for (StartCell at = own; at.column >= 0 && at.column < width && at.row >= 0 &&
                             at.row < height && rows.children[at.row].text[at.column] == '.' &&
                             (at.column != rival.column || at.row != rival.row);
         at = {at.column + static_cast<int>(way.x), at.row - static_cast<int>(way.y)}) {
      ++run;
    }
    const Vec2 to_rival{1.0 * (rival.column - own.column), 1.0 * (own.row - rival.row)};
    const Vec2 to_middle{(width - 1) / 2.0 - own.column, own.row - (height - 1) / 2.0};
    return std::tuple(run, dot(way, to_rival), dot(way, to_middle));
  };
  const double sign = second ? -1 : 1;
  const std::array<Vec2, 4> ways{{{sign, 0}, {0, sign}, {-sign, 0}, {0, -sign}}};
  return heading_of(std::ranges::max(ways, {}, merit));
}

StartCell find_start(const CellText& text, int rows, char mark) {
  std::optional<StartCell> start;
  for (int row = 0; row < rows; ++row) {
    const std::string_view cells = text.row_text(row);
    const std::size_t column = cells.find(mark);
    if (column == std::string_view::npos) continue;
    if (start || cells.rfind(mark) != column) {
      text.refuse(text.line_of_row(row) - 1,
                  fmt::format("there is more than one start \"{}\"", mark));
    }
    start = {static_cast<int>(column), row};
  }
  if (!start) text.refuse(0, fmt::format("there is no start \"{}\"", mark));
  return *start;
}

}  // namespace

Json from_moving_ai(std::string_view text, const std::string& file) {
  CellText grid(text, file);
  int columns = 0;
  int rows = 0;
  for (auto words = grid.next_words();; words = grid.next_words()) {
    const std::string key = words.empty() ? "" : lower_case(words[0]);
    if (key == "map" && columns > 0 && rows > 0) break;
    if (words.size() != 2 || (key != "type" && key != "height" && key != "width")) {
      grid.refuse_last_line(
          R"(a Moving AI map starts with the lines "type octile", "height N", "width N" and "map")");
    }
    if (key != "type") (key == "width" ? columns : rows) = grid.read_side(words[1]);
  }
  Json document = empty_document();
  document.add("cells", grid.read_rows(columns, rows, moving_ai_cell_m, ".GS", "@OTW"));
  return document;
}

bool is_trails_text(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(trimmed(text, " \t\r\n"));
  const std::vector<std::string_view> sides = split_words(lines.front());
  const auto is_whole = [](std::string_view word) {
    return word.find_first_not_of("0123456789") == std::string_view::npos;
  };
  return sides.size() == 2 && std::ranges::all_of(sides, is_whole) &&
         text.find('#') != std::string_view::npos;
}

Json from_trails_text(std::string_view text, const std::string& file) {
  CellText grid(text, file);
  const std::vector<std::string_view> sides = grid.next_words();
  const int columns = grid.read_side(sides.at(0));
  const int rows = grid.read_side(sides.at(1));
  Json cells = grid.read_rows(columns, rows, trails_cell_m, " .12", "#");

  const std::array starts{find_start(grid, rows, '1'), find_start(grid, rows, '2')};
  Json spawns = Json::array();
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Vec2 centre{starts[i].column + 0.5, rows - starts[i].row - 0.5};
    Json& spawn =
        spawns.add(point_as_object(centre * trails_cell_m, grid.line_of_row(starts[i].row)));
    spawn.add("heading", Json::of_number(
                             start_heading(*cells.find("rows"), starts[i], starts[1 - i], i == 1)));
  }
  Json document = empty_document();
  document.add("mode", Json::of_string("trails"));
  document.add("cells", std::move(cells));
  document.add("spawns", std::move(spawns));
  return document;
}

}  // namespace wreckon::content
