#pragma once

#include <fmt/core.h>

#include <string>

// A front for spdlog that is cheap to compile.
namespace wreckon::server::log {

enum class Level { debug, info, warn, error };

/// Sends all logs to standard error, as text or as one JSON object a line.
void set_up(const std::string& level, bool as_json);
void write(Level level, fmt::string_view format, fmt::format_args arguments);

template <class... Values>
void debug(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::debug, format, fmt::make_format_args(values...));
}
template <class... Values>
void info(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::info, format, fmt::make_format_args(values...));
}
template <class... Values>
void warn(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::warn, format, fmt::make_format_args(values...));
}
template <class... Values>
void error(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::error, format, fmt::make_format_args(values...));
}

}  // namespace wreckon::server::log
