#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "sql/sqlite.hpp"

namespace wreckon::store {
namespace {

struct DescriptorFile : sqlite3_file {
  int descriptor;
};

int descriptor_of(sqlite3_file* file) { return static_cast<DescriptorFile*>(file)->descriptor; }

int read_at(sqlite3_file* file, void* bytes, int size, sqlite3_int64 offset) {
  const ssize_t count = pread(descriptor_of(file), bytes, size, offset);
  if (count < 0) return SQLITE_IOERR_READ;
  std::fill_n(static_cast<char*>(bytes) + count, size - count, 0);
  return count == size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

int write_at(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
  const ssize_t count = pwrite(descriptor_of(file), bytes, size, offset);
  if (count == size) return SQLITE_OK;
  return count >= 0 || errno == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

constexpr auto do_nothing = [](auto... /*arguments*/) { return SQLITE_OK; };

constexpr sqlite3_io_methods descriptor_methods{
    .iVersion = 1,
    .xClose = do_nothing,
    .xRead = read_at,
    .xWrite = write_at,
    .xTruncate =
        [](sqlite3_file* file, sqlite3_int64 size) {
          return ftruncate(descriptor_of(file), size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
        },
    .xSync = do_nothing,
    .xFileSize =
        [](sqlite3_file* file, sqlite3_int64* size) {
          *size = lseek(descriptor_of(file), 0, SEEK_END);
          return *size >= 0 ? SQLITE_OK : SQLITE_IOERR_FSTAT;
        },
    .xLock = do_nothing,
    .xUnlock = do_nothing,
    .xCheckReservedLock = do_nothing,
    .xFileControl = [](auto... /*arguments*/) { return SQLITE_NOTFOUND; },
    .xSectorSize = do_nothing,
    .xDeviceCharacteristics = do_nothing};

int open_descriptor(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags,
                    int* granted) {
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0) {  // a temporary file
    sqlite3_vfs* const usual = sqlite3_vfs_find(nullptr);
    return usual->xOpen(usual, name, file, flags, granted);
  }
  *static_cast<DescriptorFile*>(file) = {{&descriptor_methods}, std::stoi(name)};
  if (granted != nullptr) *granted = flags;
  return SQLITE_OK;
}

}  // namespace

const char* descriptor_vfs() {
  static sqlite3_vfs vfs = *sqlite3_vfs_find(nullptr);
  static const char* const name = [] {
    vfs.zName = "descriptor";
    vfs.xOpen = open_descriptor;
    vfs.xFullPathname = [](sqlite3_vfs* /*vfs*/, const char* given, int size, char* full) {
      sqlite3_snprintf(size, full, "%s", given);
      return SQLITE_OK;
    };
    vfs.xAccess = [](sqlite3_vfs* /*vfs*/, const char* /*name*/, int /*flags*/, int* exists) {
      *exists = 0;
      return SQLITE_OK;
    };
    sqlite3_vfs_register(&vfs, 0);
    return vfs.zName;
  }();
  return name;
}

}  // namespace wreckon::store
