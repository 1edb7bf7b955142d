#include "formats/table.hpp"

#include <algorithm>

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

std::optional<double> CellNumbers::read(std::string_view cell) {
  if (const auto plain = parse_number(cell)) {
    point_ = point_ || cell.find('.') != std::string_view::npos;
    return plain;
  }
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
