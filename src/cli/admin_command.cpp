#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>

#include "commands.hpp"
#include "wreckon/server/admin.hpp"

namespace wreckon::cli {
namespace {

struct AdminOptions {
  std::string address;
  std::string key;
  std::map<std::string, std::string> arguments;
  bool revoke = false;
};

void run_admin_action(const AdminOptions& options, const std::string& action) {
  const std::string answer = server::call_admin(
      options.address, options.key, options.revoke ? "revoke" : action, options.arguments);
  std::fputs(answer.c_str(), stdout);
}

}  // namespace

void add_admin(CLI::App& app) {
  const auto options = std::make_shared<AdminOptions>();
  CLI::App& admin = *app.add_subcommand("admin", "Act on a running server; answers are JSON");
  admin.require_subcommand(1)->fallthrough();
  admin.add_option("--admin", options->address, "The server's --admin address")
      ->type_name("HOST:PORT")
      ->envname("WRECKON_ADMIN")
      ->required();
  admin.add_option("--admin-key", options->key, "The server's --admin-key")
      ->envname("WRECKON_ADMIN_KEY")
      ->required();

  const auto add_action = [&](const std::string& name, const std::string& help) -> CLI::App& {
    return *admin.add_subcommand(name, help)->callback([options, name] {
      run_admin_action(*options, name);
    });
  };
  const auto add_argument = [&](CLI::App& action, const std::string& name,
                                const std::string& help) {
    return action.add_option_function<std::string>(
        name,
        [options, key = name.substr(name.find_first_not_of('-'))](const std::string& value) {
          options->arguments[key] = value;
        },
        help);
  };

  add_action("list", "List the matches and their players");
  add_argument(add_action("end", "End a match, with no winner"), "match", "Its id")->required();
  add_argument(add_action("kick", "Disconnect a player and take away their seats"), "player",
               "Their id")
      ->required();
  CLI::App& token = add_action("token", "Issue a token for an account in your own system");
  add_argument(token, "account", "The account, which becomes the player's id")->required();
  add_argument(token, "--name", "The name that other players see");
  token.add_flag("--revoke", options->revoke, "Revoke all of the account's tokens, and kick it");
  add_argument(add_action("backup", "Write a consistent copy of the journal"), "file",
               "A new file, which the server writes")
      ->required()
      ->transform([](const std::string& file) { return std::filesystem::absolute(file).string(); });
}

}  // namespace wreckon::cli
