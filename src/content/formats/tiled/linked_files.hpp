#pragma once

#include <filesystem>
#include <map>

#include "wreckon/content/map_file.hpp"

namespace wreckon::content {

/// The tilesets and templates that a Tiled map names. Each is read once, when it is first needed.
class LinkedFiles {
 public:
  struct File {
    std::filesystem::path path;
    std::optional<JsonReader> reader;  ///< absent if it could not be read
    std::string failure;
  };

  /// `opened` gets each file that is asked for, even a missing one.
  explicit LinkedFiles(std::vector<LinkedFile>& opened) : opened_(opened) {}

  /// The file that `name` gives, from the folder of the file `from`. `type` is what it must be.
  File& open(const JsonField& name, const std::filesystem::path& from, std::string_view type);
  /// The mistakes that were found inside them.
  std::vector<Problem> problems() const;

 private:
  void read(File& file, std::string_view type);

  std::vector<LinkedFile>& opened_;
  std::map<std::pair<std::filesystem::path, std::string_view>, File> files_;
  std::size_t bytes_ = 0;
};

}  // namespace wreckon::content
