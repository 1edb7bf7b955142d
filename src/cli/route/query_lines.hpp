#pragma once

#include <fstream>
#include <optional>
#include <string>

namespace wreckon::cli::route {

/// The lines of a file of queries, as they arrive, so that a program can ask through a pipe.
class QueryLines {
 public:
  /// "-" is standard input.
  explicit QueryLines(std::string file);

  /// Skips empty lines and comments. Nothing at the end. Throws content::BadContent if the file
  /// cannot be read, or has an overlong line.
  std::optional<std::string> next();
  /// Of the line that `next` last gave, from 1.
  int number() const { return number_; }

 private:
  std::optional<std::string> read_line();
  [[noreturn]] void refuse(std::string why) const;

  std::string file_;
  std::ifstream opened_;
  std::istream& input_;
  int number_ = 0;
  bool after_return_ = false;
};

}  // namespace wreckon::cli::route
