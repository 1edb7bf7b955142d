#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wreckon::content {

/// Splits at LF, CRLF or CR. A final line ending adds no empty line.
std::vector<std::string_view> split_lines(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text);
std::string_view trimmed(std::string_view text, std::string_view padding = " \t");
/// Changes only ASCII letters.
std::string lower_case(std::string_view text);
/// A finite number that is the whole of `text`.
std::optional<double> parse_number(std::string_view text);

}  // namespace wreckon::content
