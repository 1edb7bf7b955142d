#pragma once

#include <filesystem>
#include <functional>

namespace wreckon::store {

class Descriptor {
 public:
  /// A file that this creates is for its owner alone. Throws std::system_error.
  Descriptor(const std::filesystem::path& path, int flags);
  explicit Descriptor(int opened) : descriptor_(opened) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

/// A state folder, made if need be, that no other process may use while this lives.
class StateFolder {
 public:
  explicit StateFolder(const std::filesystem::path& folder);

  /// It exists, and may be empty.
  const std::filesystem::path& journal_file() const { return journal_file_; }

 private:
  Descriptor lock_;
  std::filesystem::path journal_file_;
};

/// The journal in a state folder, or the file itself. Throws std::runtime_error if there is none.
std::filesystem::path existing_journal(const std::filesystem::path& folder_or_file);

/// Has `fill` write to an empty file, which is given the name `file` once it is whole and synced.
/// Never replaces a file.
void create_whole(const std::filesystem::path& file,
                  const std::function<void(int descriptor)>& fill);

/// So that what root restores is the service's to write.
void give_to_owner_of_folder(const std::filesystem::path& file);

}  // namespace wreckon::store
