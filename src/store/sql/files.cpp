#include "sql/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

namespace wreckon::store {
namespace {

constexpr const char* journal_name = "journal.db";
constexpr mode_t private_mode = S_IRUSR | S_IWUSR;

[[noreturn]] void fail_on_file(const std::string& what, const std::filesystem::path& path) {
  throw std::system_error(errno, std::generic_category(), what + " " + path.string());
}

void sync_path(const std::filesystem::path& path) {
  if (fsync(Descriptor(path, O_RDONLY).get()) != 0) fail_on_file("cannot sync", path);
}

std::filesystem::path made_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (create_directories(folder, error)) {
    permissions(folder, std::filesystem::perms::owner_all);
    sync_path(folder / "..");
  }
  if (error) throw std::system_error(error, "cannot make the state folder " + folder.string());
  return folder;
}

}  // namespace

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, private_mode)) {
  if (descriptor_ < 0) fail_on_file("cannot open", path);
}

Descriptor::~Descriptor() { close(descriptor_); }

StateFolder::StateFolder(const std::filesystem::path& folder)
    : lock_(made_folder(folder), O_RDONLY | O_DIRECTORY), journal_file_(folder / journal_name) {
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) fail_on_file("cannot lock", folder);
    throw std::runtime_error("the state folder " + folder.string() +
                             " is in use by another Wreckon server: stop it, or give this one "
                             "its own --state");
  }
  const Descriptor created(journal_file_, O_RDWR | O_CREAT);
}

std::filesystem::path existing_journal(const std::filesystem::path& folder_or_file) {
  auto file = is_directory(folder_or_file) ? folder_or_file / journal_name : folder_or_file;
  if (exists(file)) return file;
  throw std::runtime_error("there is no journal in " + folder_or_file.string() +
                           ": give the server's --state or --config");
}

void create_whole(const std::filesystem::path& file, const std::function<void(int)>& fill) {
  if (exists(symlink_status(file))) throw std::runtime_error(file.string() + " already exists");
  // A file with no name leaves nothing after a kill. Some file systems, such as NFS, have none.
  const auto folder = absolute(file).parent_path();
  const auto partial = absolute(file).concat(".partial-" + std::to_string(getpid()));
  int opened = open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, private_mode);
  const bool is_named = opened < 0 && errno == EOPNOTSUPP;
  if (is_named) opened = open(partial.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, private_mode);
  if (opened < 0) fail_on_file("cannot write", file);
  const Descriptor created(opened);
  try {
    fill(opened);
    const std::string link = "/proc/self/fd/" + std::to_string(opened);
    if (fsync(opened) != 0) fail_on_file("cannot sync", file);
    const int result =
        is_named ? std::rename(partial.c_str(), file.c_str())
                 : linkat(AT_FDCWD, link.c_str(), AT_FDCWD, file.c_str(), AT_SYMLINK_FOLLOW);
    if (result != 0) fail_on_file("cannot write", file);
  } catch (...) {
    if (is_named) unlink(partial.c_str());
    throw;
  }
  sync_path(folder);
}

void give_to_owner_of_folder(const std::filesystem::path& file) {
  struct stat folder{};
  if (geteuid() != 0 || stat(file.parent_path().c_str(), &folder) != 0) return;
  if (chown(file.c_str(), folder.st_uid, folder.st_gid) != 0)
    fail_on_file("cannot hand over", file);
}

}  // namespace wreckon::store
