#include "wreckon/content/problem.hpp"

#include <utility>

namespace wreckon::content {
namespace {

std::string one_a_line(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += (text.empty() ? "" : "\n") + describe(problem);
  return text;
}

}  // namespace

std::string describe(const Problem& problem) {
  std::string text = problem.file;
  if (!text.empty()) text += (problem.line > 0 ? ":" + std::to_string(problem.line) : "") + ": ";
  if (!problem.where.empty()) text += problem.where + ": ";
  return text + problem.message;
}

BadContent::BadContent(std::vector<Problem> problems)
    : std::runtime_error(one_a_line(problems)), problems_(std::move(problems)) {}

}  // namespace wreckon::content
