#include "quick_play/setups_file.hpp"

#include "matches/creation.hpp"
#include "status/log.hpp"
#include "wreckon/content/load.hpp"

namespace wreckon::server {

SetupsFile::SetupsFile(std::filesystem::path file, Services& services)
    : file_(std::move(file)), services_(services) {
  read();
  thread_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

void SetupsFile::follow(const std::stop_token& stop) {
  const std::stop_callback wake_to_stop(stop, [this] { watch_.wake(); });
  std::string last_failure;
  while (!stop.stop_requested()) {
    try {
      watch_.arm({&file_, 1});
      read();
      last_failure.clear();
    } catch (const std::exception& error) {
      if (std::exchange(last_failure, error.what()) != last_failure) {
        log::error("quick play stays as it was: {}", error.what());
      }
    }
    watch_.wait();
  }
}

void SetupsFile::read() {
  std::string text = content::read_file(file_);
  if (text == last_read_) return;
  const std::vector<QuickPlaySetupPtr> setups = read_quick_play_setups(text, file_);
  for (const QuickPlaySetupPtr& setup : setups) warn_if_unplayable(*setup);
  services_.quick_play_setups.replace(setups);
  if (last_read_)
    log::info("loaded {}, with {} setups for quick play", file_.string(), setups.size());
  last_read_ = std::move(text);
}

// Only a warning, since its map may be saved next.
void SetupsFile::warn_if_unplayable(const QuickPlaySetup& setup) {
  try {
    Draft(services_, "", std::string(quick_play_creator), no_owner, setup.wish).build();
  } catch (const Refusal& refusal) {
    log::warn("{}: setup \"{}\" cannot be played now: {}", file_.string(), setup.name,
              refusal.what());
  }
}

}  // namespace wreckon::server
