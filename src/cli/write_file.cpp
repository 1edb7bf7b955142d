#include "write_file.hpp"

#include <CLI/Error.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace wreckon::cli {

void refuse_to_overwrite(const std::string& flag, const std::filesystem::path& output,
                         std::initializer_list<std::filesystem::path> others) {
  std::error_code missing;
  if (output.empty() || std::filesystem::is_other(output, missing)) return;  // such as /dev/null
  for (const std::filesystem::path& other : others) {
    if (other == output || std::filesystem::equivalent(other, output, missing)) {
      throw CLI::ValidationError(flag, "would overwrite " + other.string());
    }
  }
}

void require_written(std::ostream& stream, const std::filesystem::path& file) {
  if (stream.flush()) return;
  throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

void write_file(const std::filesystem::path& file, std::string_view text) {
  std::ofstream stream(file, std::ios::binary);
  require_written(stream << text, file);
}

}  // namespace wreckon::cli
