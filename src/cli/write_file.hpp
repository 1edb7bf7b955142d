#pragma once

#include <filesystem>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>

namespace wreckon::cli {

/// Throws CLI::ValidationError if `output`, which `flag` names, is one of the command's `others`.
/// Empty paths stand for options that were not given.
void refuse_to_overwrite(const std::string& flag, const std::filesystem::path& output,
                         std::initializer_list<std::filesystem::path> others);

// These throw std::system_error unless everything has reached the file.
void require_written(std::ostream& stream, const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view text);

}  // namespace wreckon::cli
