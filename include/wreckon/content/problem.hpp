#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace wreckon::content {

struct Problem {
  std::string file;
  int line = 0;       ///< from 1; 0 where it concerns the whole file
  std::string where;  ///< such as "paths.main.waypoints[3]", or empty
  std::string message;
};

/// "file:line: where: message"
std::string describe(const Problem& problem);

/// Every problem that keeps a file from loading. `what()` has one on each line.
class BadContent : public std::runtime_error {
 public:
  explicit BadContent(std::vector<Problem> problems);
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

}  // namespace wreckon::content
