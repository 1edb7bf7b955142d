#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace wreckon::cli {

/// What to do with a line for an option that the command does not have.
enum class OtherOptions { refuse, skip };

/// Fills in the command's options that neither a flag nor a variable gave, from a server's file of
/// `option = value` lines. Throws std::runtime_error, which names the line.
void read_config_file(CLI::App& command, const std::string& file, OtherOptions others);

}  // namespace wreckon::cli
