#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "wreckon/content/problem.hpp"
#include "wreckon/nav/atlas.hpp"
#include "wreckon/script/script.hpp"

namespace wreckon::server {

/// What the library knows of one map name.
struct MapEntry {
  std::string name;
  nav::AtlasPtr atlas;                     ///< the last good version; null if there is none
  std::vector<content::Problem> problems;  ///< why the file as it now stands is not in force
};

/// The same for one script name.
struct ScriptEntry {
  std::string name;
  script::ScriptPtr script;
  std::vector<content::Problem> problems;
};

/// The maps and scripts of one folder, and the catalogue, kept in step with their files by a thread
/// of its own. That thread does all the reading and deriving, and sleeps while nothing changes.
/// Every member may be called from any thread.
class Library {
 public:
  /// These run on the library's thread, except for problems found by the constructor.
  struct Listener {
    /// A map is new or changed, or is sound again after being broken. Its atlas is warmed up.
    std::function<void(const nav::AtlasPtr& atlas)> loaded;
    /// The last good version stays in force. `name` is empty for the catalogue or the folder.
    std::function<void(const std::string& name, const std::vector<content::Problem>&)> broken;
    std::function<void(const std::string& name)> removed;
    /// A file, or a part of one, is left out though it looks as if it was meant to count.
    std::function<void(const content::Problem&)> unread;
    /// A script is new or changed, or is broken if the entry has problems.
    std::function<void(const ScriptEntry&)> script_saved;
  };

  /// Reads everything before it returns, and calls only `broken`, `unread` and, for one that is
  /// broken, `script_saved` for that. An empty `catalogue_file` means the shipped one. Throws
  /// BadContent for a bad catalogue or no folder.
  Library(const std::filesystem::path& folder, const std::filesystem::path& catalogue_file,
          Listener listener);
  /// No callback runs after this returns.
  ~Library();

  /// The version for new matches, or null.
  nav::AtlasPtr find(const std::string& name) const;
  /// In order of name.
  std::vector<MapEntry> maps() const;
  /// The folder's own, or else the shipped one.
  std::optional<ScriptEntry> find_script(const std::string& name) const;
  /// In order of name.
  std::vector<ScriptEntry> scripts() const;
  std::shared_ptr<const content::Catalogue> catalogue() const;

  /// Soon reads the catalogue and every map again, whether or not they seem to have changed.
  void rescan();

 private:
  class Watcher;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace wreckon::server
