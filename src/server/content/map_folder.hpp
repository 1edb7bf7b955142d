#pragma once

#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "content/removed_files.hpp"
#include "content/script_folder.hpp"
#include "wreckon/content/map_file.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server::library {

/// What the folder held at the last scan. One thread scans, and any may look.
class MapFolder {
 public:
  /// Reads everything, and leaves the warming up for later. Throws as Library's constructor does.
  MapFolder(std::filesystem::path folder, std::filesystem::path catalogue_file,
            Library::Listener listener);

  /// Reads the maps whose files have changed.
  void scan();
  /// Reads the catalogue and all the maps.
  void reload();
  /// The folder, and the tilesets and templates that its maps use. For the scanning thread.
  std::vector<std::filesystem::path> sources() const;

  nav::AtlasPtr find(const std::string& name) const;
  std::vector<MapEntry> maps() const;
  std::shared_ptr<const content::Catalogue> catalogue() const;
  const ScriptFolder& scripts() const { return scripts_; }

 private:
  using Files = std::vector<std::filesystem::path>;
  /// A file's inode, size and time of last change.
  using Stamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;

  /// What the scanning thread remembers of a map name.
  struct Record {
    std::optional<Stamp> stamp;
    std::string judged;  ///< the digest of what was last loaded or refused
    std::vector<content::LinkedFile> linked_files;
    nav::AtlasPtr last_good;
  };

  static std::optional<Stamp> settled_stamp(const std::filesystem::path& file);
  /// Gives the maps by name, and scans the scripts.
  std::map<std::string, Files> list_folder();
  void examine(const std::string& name, const Files& files);
  void load(const std::string& name, const std::filesystem::path& file, const std::string& text);
  void refuse(const std::string& name, const std::vector<content::Problem>& problems);
  void withdraw(const std::string& name);
  void publish(MapEntry entry);

  std::filesystem::path folder_;
  std::filesystem::path catalogue_file_;
  Library::Listener listener_;
  bool opening_ = true;
  std::string folder_problem_;
  std::set<std::string> unread_files_;  ///< that the listener has been told of
  std::map<std::string, Record> records_;
  RemovedFiles removed_files_;
  ScriptFolder scripts_;

  mutable std::mutex mutex_;  ///< guards what follows against readers; only the scanner writes
  std::shared_ptr<const content::Catalogue> catalogue_;
  std::map<std::string, MapEntry> entries_;
};

}  // namespace wreckon::server::library
