#pragma once

#include <optional>
#include <string>
#include <vector>

namespace wreckon::cli::check {

struct Options {
  std::vector<std::string> files;  ///< maps, catalogues, folders of maps, or shipped maps' names
  std::string catalogue;
  std::optional<std::string> chassis;
  bool drive = false;
  bool json = false;
  bool watch = false;
};

/// Prints every problem in the files. True if there is none.
bool run(const Options& options);
/// The same now, and after each save of those files or of any that they use.
[[noreturn]] void watch(const Options& options);

}  // namespace wreckon::cli::check
