#pragma once

#include "wreckon/store/archive.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::store::nats {

std::unique_ptr<Journal> open_journal(const Options& options);
std::unique_ptr<Archive> open_archive(const Options& options);

}  // namespace wreckon::store::nats
