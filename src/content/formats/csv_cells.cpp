#include "formats/csv_cells.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "formats/text.hpp"

namespace wreckon::content {
namespace {

std::size_t find_unquoted(std::string_view row, char wanted) {
  bool quoted = false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i] == '"') quoted = !quoted;
    if (row[i] == wanted && !quoted) return i;
  }
  return std::string_view::npos;
}

/// Some locales write a true minus sign, and group thousands with no-break spaces.
std::string without_typography(std::string_view cell) {
  std::string text(cell);
  boost::replace_first(text, "\u2212", "-");
  boost::erase_all(text, "\u00A0");
  boost::erase_all(text, "\u202F");
  return text;
}

}  // namespace

std::vector<std::string_view> split_cells(std::string_view row) {
  constexpr std::string_view separators = ";\t|,";
  const auto separator = std::ranges::find_if(separators, [&](char c) {
    return row.find(c) != std::string_view::npos && find_unquoted(row, c) != std::string_view::npos;
  });
  std::vector<std::string_view> cells;
  if (separator == separators.end()) {
    cells = split_words(row);
  } else {
    cells.reserve(8);
    for (std::size_t end = 0; end != std::string_view::npos; row.remove_prefix(end + 1)) {
      end = find_unquoted(row, *separator);
      cells.push_back(row.substr(0, end));
    }
  }
  for (std::string_view& cell : cells) cell = trimmed(cell, " \t\"");
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool is_spreadsheet_error(std::string_view cell) {
  const bool in_capitals =
      cell.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?") == std::string_view::npos;
  return in_capitals && (cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?'));
}

std::optional<double> CellNumbers::read(std::string_view cell) {
  if (const auto plain = parse_number(cell)) {
    point_ = point_ || cell.find('.') != std::string_view::npos;
    return plain;
  }
  constexpr std::size_t longest_number = 64;
  if (cell.size() > longest_number) return std::nullopt;
  const std::string typed = without_typography(cell);
  if (typed != cell) return read(typed);
  // With both marks in one number, the last is the decimal one and the other groups thousands.
  const std::size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos) return std::nullopt;
  const bool comma = cell[last] == ',';
  std::string text(cell);
  std::erase(text, comma ? '.' : ',');
  std::ranges::replace(text, ',', '.');
  const auto number = parse_number(text);
  if (number) (comma ? comma_ : point_) = true;
  return number;
}

}  // namespace wreckon::content
