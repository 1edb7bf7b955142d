#include "commands.hpp"

namespace wreckon::cli {

void add_admin(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
