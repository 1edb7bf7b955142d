#include "commands.hpp"

namespace wreckon::cli {

void add_serve(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
