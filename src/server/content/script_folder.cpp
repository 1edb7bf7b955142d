#include "content/script_folder.hpp"

#include <set>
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
  std::erase_if(records_, [](const auto& known) {
    return known.second.removed && Clock::now() - *known.second.removed > longest_save;
  });
  std::vector<ScriptEntry> changed;
  std::map<std::string, ScriptEntry> entries = shipped_;
  std::set<std::string> present;
  for (const std::filesystem::path& file : files) {
    if (!present.insert(file.stem()).second) continue;
    Record& record = records_[file.stem()];
    record.removed.reset();
    if (examine(file, record)) changed.push_back(record.entry);
    entries[record.entry.name] = record.entry;
  }
  for (auto& [name, record] : records_) {
    if (!present.contains(name) && !record.removed) record = {record.entry, "", Clock::now()};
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
