#pragma once

#include <string>

namespace CLI {
class App;
}

namespace wreckon::cli {

/// The manual page wreckon(1), in roff. It has what `--help` says of every command.
std::string manual_page(const CLI::App& program);

}  // namespace wreckon::cli
