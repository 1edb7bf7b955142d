#include <malloc.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "commands.hpp"

namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

int run(int argc, char** argv) {
  using namespace wreckon::cli;
  CLI::App app{"Wreckon: a server for turn-based vehicle combat", "wreckon"};
  app.set_version_flag("--version", WRECKON_VERSION);
  app.require_subcommand(1);
  for (const auto add : {add_serve, add_simulate, add_check, add_convert, add_route, add_replay,
                         add_loadtest, add_admin, add_backup, add_restore}) {
    add(app);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError&) {
    return exit_failure;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_usage;
  }
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return 0;
  std::perror("wreckon: cannot write the result");
  return exit_failure;
}

}  // namespace

int main(int argc, char** argv) {
  // A turn with contacts borrows some 200 KB. By default the allocator would hand that back to the
  // system after each turn, and fault it in again for the next.
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return exit_failure;
  }
}
