#include "sqlite/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <system_error>

namespace wreckon::store::sqlite {
namespace {

constexpr const char* journal_name = "journal.db";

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
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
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

void create_whole(const std::filesystem::path& file,
                  const std::function<void(const std::filesystem::path&)>& fill) {
  if (exists(symlink_status(file))) throw std::runtime_error(file.string() + " already exists");
  const auto partial = absolute(file).concat(".partial-" + std::to_string(getpid()));
  try {
    const Descriptor created(partial, O_RDWR | O_CREAT | O_EXCL);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + file.string());
  }
  try {
    fill(partial);
    sync_path(partial);
    rename(partial, file);
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
  sync_path(partial.parent_path());
}

}  // namespace wreckon::store::sqlite
