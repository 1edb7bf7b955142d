#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

namespace wreckon::cli {

/// Throws std::system_error unless all of `text` reached the file.
inline void write_file(const std::filesystem::path& file, std::string_view text) {
  std::ofstream stream(file, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream)
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

}  // namespace wreckon::cli
