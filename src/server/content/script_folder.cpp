#include "content/script_folder.hpp"

#include <utility>

#include "wreckon/content/map_file.hpp"
#include "wreckon/script/files.hpp"
#include "wreckon/script/host.hpp"

namespace wreckon::server::library {

ScriptFolder::ScriptFolder() {
  for (const std::filesystem::path& file : script::shipped_scripts()) {
    Record record;
    examine(file, record);
    shipped_[record.entry.name] = record.entry;
  }
}

bool ScriptFolder::examine(const std::filesystem::path& file, Record& record) {
  ScriptEntry& entry = record.entry;
  // The dot tells a file that cannot be read, whose digest is empty, from one not yet judged.
  const std::string judged = content::file_digest(file) + '.';
  if (std::exchange(record.judged, judged) == judged) return false;
  entry.name = script::one_line(file.stem().string());
  entry.problems.clear();
  try {
    entry.script = script::load_script(file);
    record.judged = entry.script->version() + '.';  // it may have been saved again meanwhile
  } catch (const content::BadContent& error) {
    entry.problems = error.problems();
  }
  return true;
}

std::vector<ScriptEntry> ScriptFolder::scan(std::span<const std::filesystem::path> files) {
  std::map<std::string, std::filesystem::path> present;
  for (const std::filesystem::path& file : files) present.emplace(file.stem(), file);
  for (const std::string& name : removed_files_.update(records_, present))
    records_[name].judged.clear();

  std::vector<ScriptEntry> changed;
  std::map<std::string, ScriptEntry> entries = shipped_;
  for (const auto& [name, file] : present) {
    Record& record = records_[name];
    if (examine(file, record)) changed.push_back(record.entry);
    entries[record.entry.name] = record.entry;
  }
  const std::scoped_lock lock(mutex_);
  entries_.swap(entries);
  return changed;
}

std::optional<ScriptEntry> ScriptFolder::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(name);
  return found != entries_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<ScriptEntry> ScriptFolder::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<ScriptEntry> entries;
  entries.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) entries.push_back(entry);
  return entries;
}

}  // namespace wreckon::server::library
