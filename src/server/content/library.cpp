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

  /// The newest map with `in_use`'s catalogue, or null if there is nothing newer.
  nav::AtlasPtr upgraded(const nav::Atlas& in_use) {
    nav::AtlasPtr newest = map_folder.find(in_use.map().name);
    if (!newest || newest->map().version == in_use.map().version) return nullptr;
    if (newest->catalogue().version == in_use.catalogue().version) return newest;

    std::erase_if(pairings_, [](const auto& entry) { return entry.second.expired(); });
    auto& pairing =
        pairings_[newest->map().name + newest->map().version + in_use.catalogue().version];
    if (nav::AtlasPtr shared = pairing.lock()) return shared;
    auto paired = std::make_shared<const nav::Atlas>(
        std::shared_ptr<const content::Map>(newest, &newest->map()),
        std::make_shared<const content::Catalogue>(in_use.catalogue()));
    pairing = paired;
    return paired;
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
  std::map<std::string, std::weak_ptr<const nav::Atlas>> pairings_;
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

std::shared_ptr<const content::Catalogue> Library::catalogue() const {
  return watcher_->map_folder.catalogue();
}

void Library::rescan() {
  watcher_->post([watcher = watcher_.get()] { watcher->reload(); });
}

void Library::upgrade(nav::AtlasPtr in_use, std::function<void(nav::AtlasPtr)> ready) {
  watcher_->post([watcher = watcher_.get(), in_use = std::move(in_use), ready = std::move(ready)] {
    if (nav::AtlasPtr newer = watcher->upgraded(*in_use)) {
      newer->warm_up();
      ready(std::move(newer));
    }
  });
}

}  // namespace wreckon::server
