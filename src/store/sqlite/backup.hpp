#pragma once

#include "copy.hpp"
#include "wreckon/store/backup.hpp"

namespace wreckon::store::sqlite {

/// Copies the journal of a state folder to a new file, as it stands at one moment.
void copy_journal(const std::filesystem::path& folder, const std::filesystem::path& file);
/// Makes a backup the journal of a state folder, which must hold no match and no token.
void install_backup(const std::filesystem::path& file, const std::filesystem::path& folder);

void write_backup(const std::filesystem::path& file, const FillCopy& fill);
/// Closed matches come first, the oldest of them first.
void read_backup(const std::filesystem::path& file, JournalCopy& copy);

/// Throws if the file is not a journal, or is damaged or cut short.
void require_sound(const std::filesystem::path& file);
Inventory inventory_of(const std::filesystem::path& file);

}  // namespace wreckon::store::sqlite
