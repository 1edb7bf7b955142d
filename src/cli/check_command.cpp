#include <CLI/CLI.hpp>

#include "check/check.hpp"
#include "commands.hpp"
#include "common_options.hpp"

namespace wreckon::cli {

void add_check(CLI::App& app) {
  const auto options = std::make_shared<check::Options>();
  CLI::App& command =
      *app.add_subcommand("check", "Report every problem in maps, scripts and catalogues");
  command.add_option("FILE", options->files, "Files, folders of maps, or shipped maps' names")
      ->required();
  command.add_flag("--json", options->json, "Print the problems as one JSON object, for editors");
  command.add_flag("--drive", options->drive,
                   "Also send AI cars round, and report where they crash or stall");
  command.add_flag("--watch", options->watch, "Check again at each save, until interrupted");
  command.add_option("--chassis", options->chassis,
                     "The car that must fit (default: the catalogue's default)");
  add_catalogue_option(command, options->catalogue);
  command.callback([options] {
    if (options->watch) check::watch(*options);
    if (!check::run(*options)) throw CLI::RuntimeError();
  });
}

}  // namespace wreckon::cli
