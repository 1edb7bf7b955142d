#include "commands.hpp"

namespace wreckon::cli {

void add_convert(CLI::App&) {}  // PLACEHOLDER

}  // namespace wreckon::cli
