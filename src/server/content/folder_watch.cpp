#include "wreckon/server/folder_watch.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

namespace wreckon::server {

namespace fs = std::filesystem;

FolderWatch::FolderWatch() : wake_fd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (wake_fd_ < 0) throw std::system_error(errno, std::generic_category(), "cannot watch maps");
}

FolderWatch::~FolderWatch() {
  close(wake_fd_);
  if (inotify_fd_ >= 0) close(inotify_fd_);
}

void FolderWatch::arm(std::span<const fs::path> folders_and_files) {
  constexpr int most_links = 8;
  if (inotify_fd_ < 0) inotify_fd_ = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
  const Watches before = std::exchange(watches_, {});
  sees_all_ = true;
  for (const fs::path& given : folders_and_files) {
    std::error_code error;
    const fs::path target = fs::absolute(given, error);
    add_way_to(target, most_links);
    if (!fs::is_directory(target, error)) continue;
    add(target, "");
    for (fs::directory_iterator entry(target, error), end; entry != end; entry.increment(error)) {
      if (entry->is_symlink(error)) add_way_to(entry->path(), most_links);
    }
  }
  for (const auto& [watch, names] : before) {
    if (!watches_.contains(watch)) inotify_rm_watch(inotify_fd_, watch);
  }
}

void FolderWatch::add(const fs::path& folder, const std::string& name) {
  constexpr std::uint32_t names_change =
      IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
  constexpr std::uint32_t files_change = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB;
  std::error_code error;
  // Writes to the folder's neighbours, such as a busy log, should not wake us.
  const bool holds_content = name.empty() || fs::is_regular_file(folder / name, error);
  const std::uint32_t mask = names_change | (holds_content ? files_change : 0) | IN_MASK_ADD;
  const int watch = inotify_add_watch(inotify_fd_, folder.c_str(), mask);
  if (watch >= 0) {
    watches_[watch].insert(name);
  } else if (errno != ENOENT && errno != ENOTDIR && (errno != EACCES || name.empty())) {
    sees_all_ = false;
  }
}

void FolderWatch::add_way_to(const fs::path& target, int links_left) {
  const fs::path whole = target.has_filename() ? target : target.parent_path();
  fs::path folder = whole.root_path();
  fs::path walked = folder;
  for (const fs::path& step : whole.relative_path()) {
    walked /= step;
    const fs::path reached = folder / step;
    std::error_code error;
    const fs::file_status status = fs::symlink_status(reached, error);
    if (fs::is_symlink(status) || !fs::exists(status) || walked == whole) add(folder, step);
    if (fs::is_symlink(status) && links_left > 0) {
      add_way_to(folder / fs::read_symlink(reached, error), links_left - 1);
    }
    if (!fs::exists(reached, error)) return;
    folder = fs::canonical(reached, error);
  }
}

bool FolderWatch::wait(std::optional<std::chrono::milliseconds> limit) {
  using namespace std::chrono_literals;
  constexpr auto polling_period = 500ms;
  if (!await_event(sees_all_ ? limit : limit.value_or(polling_period))) return !sees_all_;
  // A save is several events. A folder that is never quiet is still scanned a few times a second.
  constexpr auto quiet = 30ms;
  const auto give_up = std::chrono::steady_clock::now() + 200ms;
  do {
    std::this_thread::sleep_for(quiet);
  } while (await_event(0ms) && std::chrono::steady_clock::now() < give_up);
  return true;
}

bool FolderWatch::await_event(std::optional<std::chrono::milliseconds> limit) {
  std::array<pollfd, 2> sources{{{inotify_fd_, POLLIN, 0}, {wake_fd_, POLLIN, 0}}};
  poll(sources.data(), sources.size(), limit ? static_cast<int>(limit->count()) : -1);
  eventfd_t wakes = 0;
  eventfd_read(wake_fd_, &wakes);
  return drain_events();
}

void FolderWatch::wake() const { eventfd_write(wake_fd_, 1); }

bool FolderWatch::drain_events() {
  std::array<char, 16384> buffer{};
  const ssize_t size = read(inotify_fd_, buffer.data(), buffer.size());
  bool changed = false;
  for (const char* at = buffer.data(); at - buffer.data() < size;) {
    inotify_event event{};
    std::memcpy(&event, at, sizeof event);
    const std::string name = event.len > 0 ? at + sizeof event : "";
    at += sizeof event + event.len;
    const auto watch = watches_.find(event.wd);
    const bool wanted = watch != watches_.end() && (name.empty() || watch->second.contains("") ||
                                                    watch->second.contains(name));
    changed = changed || wanted || (event.mask & IN_Q_OVERFLOW) != 0;
  }
  return changed;
}

}  // namespace wreckon::server
