#include "content/map_folder.hpp"

#include <sys/stat.h>

#include <boost/locale/encoding_utf.hpp>
#include <ctime>

#include "wreckon/content/load.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::server::library {

namespace fs = std::filesystem;
using content::BadContent;

MapFolder::MapFolder(fs::path folder, fs::path catalogue_file, Library::Listener listener)
    : folder_(std::move(folder)),
      catalogue_file_(std::move(catalogue_file)),
      listener_(std::move(listener)),
      catalogue_(content::load_catalogue(catalogue_file_)) {
  for (const auto& [name, files] : list_folder()) examine(name, files);
  opening_ = false;
}

void MapFolder::scan() {
  std::map<std::string, Files> listing;
  try {
    listing = list_folder();
    folder_problem_.clear();
  } catch (const BadContent& error) {
    // A deployment may be swapping the folder, so its maps stay until there is one to list.
    const bool news = std::exchange(folder_problem_, error.what()) != error.what();
    if (news && listener_.broken) listener_.broken("", error.problems());
    return;
  }
  const std::vector<std::string> removed = removed_files_.update(records_, listing);
  for (const auto& [name, files] : listing) examine(name, files);
  for (const std::string& name : removed) {
    records_[name] = {.last_good = records_[name].last_good};
    withdraw(name);
  }
}

void MapFolder::reload() {
  try {
    auto fresh = content::load_catalogue(catalogue_file_);
    const std::scoped_lock lock(mutex_);
    if (fresh->version != catalogue_->version) catalogue_ = std::move(fresh);
  } catch (const BadContent& error) {
    if (listener_.broken) listener_.broken("", error.problems());
  }
  folder_problem_.clear();
  for (auto& [name, record] : records_) {
    record.stamp.reset();
    record.judged.clear();
  }
  scan();
}

std::vector<fs::path> MapFolder::sources() const {
  std::set<fs::path> all{folder_};
  for (const auto& [name, record] : records_) {
    for (const content::LinkedFile& linked : record.linked_files) all.insert(linked.path);
  }
  return {all.begin(), all.end()};
}

std::map<std::string, MapFolder::Files> MapFolder::list_folder() {
  const content::FolderListing found = content::list_map_folder(folder_);
  const std::set<std::string> told = std::exchange(unread_files_, {});
  for (const content::Problem& problem : found.unread) {
    unread_files_.insert(problem.file);
    if (!told.contains(problem.file) && listener_.unread) listener_.unread(problem);
  }
  for (const ScriptEntry& entry : scripts_.scan(found.scripts)) {
    if (listener_.script_saved && (!opening_ || !entry.problems.empty()))
      listener_.script_saved(entry);
  }
  std::map<std::string, Files> listing;
  for (const fs::path& file : found.maps) {
    // Clients get the name in JSON, which has no way to write bytes that are not UTF-8.
    const std::string name = boost::locale::conv::utf_to_utf<char>(file.stem().string());
    std::error_code missing;
    if (!name.empty() && !fs::equivalent(file, catalogue_file_, missing))
      listing[name].push_back(file);
  }
  return listing;
}

/// Nothing for a file that changed just now: its times are too coarse to show a second change.
std::optional<MapFolder::Stamp> MapFolder::settled_stamp(const fs::path& file) {
  constexpr std::time_t coarsest_clock_s = 2;
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  if (std::time(nullptr) - status.st_ctim.tv_sec <= coarsest_clock_s) return std::nullopt;
  return Stamp{status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void MapFolder::examine(const std::string& name, const Files& files) {
  Record& record = records_[name];
  const std::optional<Stamp> stamp = files.size() == 1 ? settled_stamp(files[0]) : std::nullopt;
  const auto has_changed = [](const content::LinkedFile& linked) {
    return content::file_digest(linked.path) != linked.digest;
  };
  if (std::ranges::any_of(record.linked_files, has_changed)) {
    record = {.last_good = record.last_good};
  }
  if (stamp && stamp == record.stamp) return;
  record.stamp.reset();
  const auto is_news = [&](const std::string& found) {
    const std::string judged = digest(files[0].string() + found);
    return std::exchange(record.judged, judged) != judged;
  };
  try {
    if (files.size() > 1) throw BadContent({content::shared_name(files[0], files[1])});
    const std::string text = content::read_file(files[0]);
    record.stamp = stamp;
    if (is_news(text)) load(name, files[0], text);
  } catch (const BadContent& error) {
    if (is_news(error.what())) refuse(name, error.problems());
  }
}

void MapFolder::load(const std::string& name, const fs::path& file, const std::string& text) {
  nav::AtlasPtr atlas = records_[name].last_good;
  content::ReadingNotes notes;
  std::vector<content::Problem> problems;
  try {
    const fs::path known_as = file.parent_path() / (name + file.extension().string());
    auto map = content::read_map_for(*catalogue_, text, known_as, &notes);
    if (!atlas || atlas->map().version != map->version || &atlas->catalogue() != catalogue_.get()) {
      atlas = std::make_shared<const nav::Atlas>(std::move(map), catalogue_);
      if (!opening_) atlas->warm_up();
    }
  } catch (const BadContent& error) {
    problems = error.problems();
  } catch (const std::exception& error) {
    problems = {{file.string(), 0, "", std::string("cannot be used: ") + error.what()}};
  }
  records_[name].linked_files = std::move(notes.linked_files);
  if (notes.part_of_a_map) return withdraw(name);
  if (!problems.empty()) return refuse(name, problems);
  if (listener_.unread) std::ranges::for_each(notes.ignored, listener_.unread);

  const auto before = entries_.find(name);
  if (before != entries_.end() && before->second.atlas == atlas && before->second.problems.empty())
    return;
  records_[name].last_good = atlas;
  publish({name, atlas, {}});
  if (!opening_ && listener_.loaded) listener_.loaded(atlas);
}

void MapFolder::refuse(const std::string& name, const std::vector<content::Problem>& problems) {
  publish({name, records_[name].last_good, problems});
  if (listener_.broken) listener_.broken(name, problems);
}

void MapFolder::withdraw(const std::string& name) {
  if (!entries_.contains(name)) return;
  {
    const std::scoped_lock lock(mutex_);
    entries_.erase(name);
  }
  if (listener_.removed) listener_.removed(name);
}

void MapFolder::publish(MapEntry entry) {
  const std::scoped_lock lock(mutex_);
  std::swap(entries_[entry.name], entry);  // so the old version is freed outside the lock
}

nav::AtlasPtr MapFolder::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(name);
  return found != entries_.end() ? found->second.atlas : nullptr;
}

std::vector<MapEntry> MapFolder::maps() const {
  const std::scoped_lock lock(mutex_);
  std::vector<MapEntry> maps;
  maps.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) maps.push_back(entry);
  return maps;
}

std::shared_ptr<const content::Catalogue> MapFolder::catalogue() const {
  const std::scoped_lock lock(mutex_);
  return catalogue_;
}

}  // namespace wreckon::server::library
