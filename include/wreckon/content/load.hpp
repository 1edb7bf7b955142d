#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/map.hpp"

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

// All of these throw BadContent.

/// `file` gives the map its name and its format, and is not opened.
std::shared_ptr<const Map> read_map(std::string_view text, const std::filesystem::path& file);
std::shared_ptr<const Catalogue> read_catalogue(std::string_view text,
                                                const std::filesystem::path& file);

/// Takes a file in any supported format, or the name of a shipped map.
std::shared_ptr<const Map> load_map(const std::string& file_or_name);
/// An empty path means the shipped catalogue.
std::shared_ptr<const Catalogue> load_catalogue(const std::filesystem::path& file = {});

/// The folder of shipped content: share/wreckon, beside the program or beside its folder.
std::filesystem::path shipped_folder();

}  // namespace wreckon::content
