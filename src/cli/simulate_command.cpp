#include "commands.hpp"

namespace wreckon::cli {

void add_simulate(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
