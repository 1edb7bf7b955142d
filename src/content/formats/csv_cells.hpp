#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Rows of numbers as programs and spreadsheets write them.
namespace wreckon::content {

/// Splits at the row's own separator: a semicolon, tab, bar or comma, or failing those at spaces.
/// Cells lose their quotes and padding, and empty ones at the end are dropped.
std::vector<std::string_view> split_cells(std::string_view row);

/// Such as "#DIV/0!", which starts as a comment does.
bool is_spreadsheet_error(std::string_view cell);

/// Reads numbers with a decimal point or a decimal comma, and remembers which it has met.
class CellNumbers {
 public:
  std::optional<double> read(std::string_view cell);
  /// Once a file has used both, "1,234" could be either of two numbers.
  bool marks_are_mixed() const { return point_ && comma_; }

 private:
  bool point_ = false;
  bool comma_ = false;
};

}  // namespace wreckon::content
