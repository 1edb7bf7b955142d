#include "commands.hpp"

namespace wreckon::cli {

void add_check(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
