#include <fmt/core.h>

#include "commands.hpp"
#include "journal_options.hpp"
#include "wreckon/store/backup.hpp"

namespace wreckon::cli {
namespace {

struct BackupOptions {
  std::filesystem::path file;
  JournalOptions journal;
};

void print_inventory(const store::Inventory& copied) {
  fmt::print(R"({{"open_matches":{},"closed_matches":{},"tokens":{}}})"
             "\n",
             copied.open_matches, copied.closed_matches, copied.tokens);
}

}  // namespace

void add_backup(CLI::App& app) {
  const auto options = std::make_shared<BackupOptions>();
  CLI::App& command = *app.add_subcommand(
      "backup", "Copy the journal of a server or a fleet to one file, while play goes on");
  command.add_option("file", options->file, "A new file")->required();
  options->journal.declare_for_tool(command, "The server's folder");
  command.callback([options, &command] {
    print_inventory(store::back_up(options->journal.chosen_without_doubt(command), options->file));
  });
}

void add_restore(CLI::App& app) {
  const auto options = std::make_shared<BackupOptions>();
  CLI::App& command =
      *app.add_subcommand("restore", "Put a backup into a new state folder, or a new database");
  command.add_option("file", options->file, "The backup")->required();
  options->journal.declare_for_tool(command, "The server's folder");
  options->journal.declare_keeping({command, ""});  // unlisted, since only a server applies them
  command.callback([options, &command] {
    print_inventory(store::restore(options->file, options->journal.chosen_without_doubt(command)));
  });
}

}  // namespace wreckon::cli
