#include "route/query_lines.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <iostream>
#include <system_error>
#include <utility>

#include "wreckon/content/problem.hpp"
#include "wreckon/core/text.hpp"

namespace wreckon::cli::route {

QueryLines::QueryLines(std::string file)
    : file_(std::move(file)), input_(file_ == "-" ? std::cin : opened_) {
  if (file_ != "-") opened_.open(file_, std::ios::binary);
}

std::optional<std::string> QueryLines::next() {
  while (std::optional<std::string> line = read_line()) {
    *line = boost::trim_copy(std::string(without_byte_order_mark(*line)));
    if (!line->empty() && !line->starts_with("//") && !line->starts_with('#')) return line;
  }
  if (!input_.eof()) refuse("cannot read it: " + std::generic_category().message(errno));
  return std::nullopt;
}

/// A line ends at LF, CR or both. Looking ahead for the LF could keep an answer waiting.
std::optional<std::string> QueryLines::read_line() {
  constexpr std::size_t longest_line_bytes = 65'536;
  std::string line;
  for (char c = 0; input_.get(c);) {
    if (std::exchange(after_return_, c == '\r') && c == '\n') continue;
    if (c == '\n' || c == '\r') {
      ++number_;
      return line;
    }
    line += c;
    if (line.size() > longest_line_bytes) {
      ++number_;
      refuse(fmt::format("the line is longer than {} bytes", longest_line_bytes));
    }
  }
  if (line.empty()) return std::nullopt;
  ++number_;
  return line;
}

void QueryLines::refuse(std::string why) const {
  throw content::BadContent({{file_, number_, "", std::move(why)}});
}

}  // namespace wreckon::cli::route
