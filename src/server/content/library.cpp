#include "wreckon/server/library.hpp"

#include <deque>
#include <thread>

#include "content/map_folder.hpp"
#include "wreckon/server/folder_watch.hpp"

namespace wreckon::server {

/// The library's thread. It scans when the folder has changed, and otherwise does tasks.
class Library::Watcher {
 public:
  Watcher(const std::filesystem::path& folder, const std::filesystem::path& catalogue_file,
          Listener listener)
      : map_folder(folder, catalogue_file, listener), broken_(std::move(listener.broken)) {
    // The server need not wait for this to start.
    for (const MapEntry& map : map_folder.maps()) {
      if (map.atlas) post([atlas = map.atlas] { atlas->warm_up(); });
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  void post(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    watch_.wake();
  }

  void reload() {
    map_folder.reload();
    scan();
  }

  library::MapFolder map_folder;

 private:
  using Clock = std::chrono::steady_clock;

  void run(const std::stop_token& stop) {
    const std::stop_callback wake_to_stop(stop, [this] { watch_.wake(); });
    bool changed = true;  // before the watch was armed, perhaps
    while (!stop.stop_requested()) {
      if (changed) attempt([this] { scan(); });
      std::optional<std::chrono::milliseconds> limit;
      if (run_tasks()) limit.emplace(0);
      changed = watch_.wait(limit);
    }
  }

  /// A scan may find more files to watch, which may have changed since it read them.
  void scan() {
    std::vector<std::filesystem::path> watched;
    while (watched != map_folder.sources()) {
      watched = map_folder.sources();
      watch_.arm(watched);
      map_folder.scan();
    }
  }

  /// Stops now and then, so that a save never waits long. True if there may be more to do.
  bool run_tasks() {
    constexpr std::chrono::milliseconds stint{50};
    for (const Clock::time_point end = Clock::now() + stint; Clock::now() < end;) {
      std::unique_lock lock(mutex_);
      if (tasks_.empty()) return false;
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      attempt(task);
    }
    return true;
  }

  /// No file may take the server down, even one that uses up memory.
  void attempt(const std::function<void()>& work) const {
    try {
      work();
    } catch (const std::exception& error) {
      if (broken_) broken_("", {{"", 0, "", std::string("cannot prepare a map: ") + error.what()}});
    }
  }

  decltype(Listener::broken) broken_;
  FolderWatch watch_;
  std::mutex mutex_;
  std::deque<std::function<void()>> tasks_;
  std::jthread thread_;  ///< last, so that it stops before the rest goes
};

Library::Library(const std::filesystem::path& folder, const std::filesystem::path& catalogue_file,
                 Listener listener)
    : watcher_(std::make_unique<Watcher>(folder, catalogue_file, std::move(listener))) {}

Library::~Library() = default;

nav::AtlasPtr Library::find(const std::string& name) const {
  return watcher_->map_folder.find(name);
}

std::vector<MapEntry> Library::maps() const { return watcher_->map_folder.maps(); }

std::optional<ScriptEntry> Library::find_script(const std::string& name) const {
  return watcher_->map_folder.scripts().find(name);
}

std::vector<ScriptEntry> Library::scripts() const { return watcher_->map_folder.scripts().all(); }

std::shared_ptr<const content::Catalogue> Library::catalogue() const {
  return watcher_->map_folder.catalogue();
}

void Library::rescan() {
  watcher_->post([watcher = watcher_.get()] { watcher->reload(); });
}

}  // namespace wreckon::server
