#include <malloc.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "commands.hpp"
#include "manual.hpp"
#include "wreckon/content/json_reader.hpp"

namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// CLI11 would take "010" for an octal 8.
void read_whole_numbers_as_decimal(CLI::App& command) {
  const auto without_leading_zeros = [](std::string text) {
    if (!text.empty()) text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
    return text;
  };
  for (CLI::Option* option : command.get_options()) {
    const std::string type = option->get_type_name();
    if (type == "N" || type.starts_with("INT") || type.starts_with("UINT")) {
      option->transform(without_leading_zeros);
    }
  }
  for (CLI::App* inner : command.get_subcommands({})) read_whole_numbers_as_decimal(*inner);
}

/// For a command line whose first word names no command.
std::string what_commands_there_are(const CLI::App& app, std::string_view typed) {
  if (typed.empty() || typed.starts_with('-')) return app.help();
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  return wreckon::content::unknown_name("command", typed, names) + '\n';
}

int run(int argc, char** argv) {
  using namespace wreckon::cli;
  CLI::App app{"A server for turn-based vehicle combat", "wreckon"};
  app.set_version_flag("--version", WRECKON_VERSION);
  app.add_flag_callback(
      "--manual",
      [&app] {
        std::fputs(manual_page(app).c_str(), stdout);
        throw CLI::Success();
      },
      "Print the manual page, for `man -l -`");
  app.require_subcommand(1);
  for (const auto add : {add_serve, add_simulate, add_tournament, add_check, add_convert, add_route,
                         add_replay, add_loadtest, add_admin, add_backup, add_restore}) {
    add(app);
  }
  read_whole_numbers_as_decimal(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError&) {
    return exit_failure;
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0 && app.get_subcommands().empty()) {
      std::fputs(what_commands_there_are(app, argc > 1 ? argv[1] : "").c_str(), stderr);
      return exit_usage;
    }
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
