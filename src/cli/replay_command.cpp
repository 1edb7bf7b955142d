#include "commands.hpp"

namespace wreckon::cli {

void add_replay(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
