#pragma once

#include "wreckon/store/archive.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::store::sqlite {

std::unique_ptr<Journal> open_journal(const Options& options);
std::unique_ptr<Archive> open_archive(const std::filesystem::path& folder_or_file);

}  // namespace wreckon::store::sqlite
