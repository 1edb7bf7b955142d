#include "commands.hpp"

namespace wreckon::cli {

void add_route(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
