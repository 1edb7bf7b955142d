#include "commands.hpp"

namespace wreckon::cli {

void add_loadtest(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
