#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>

#include "commands.hpp"
#include "config_file.hpp"
#include "option_group.hpp"
#include "wreckon/server/admin.hpp"

namespace wreckon::cli {
namespace {

struct AdminOptions {
  std::string config;
  server::AdminAccess access;
  std::map<std::string, std::string> arguments;
  bool revoke = false;
};

void run_admin_action(CLI::App& admin, const AdminOptions& options, const std::string& action) {
  read_config_file(admin, options.config, OtherOptions::skip);
  if (options.access.address.empty()) {
    throw CLI::RequiredError("--admin, or a --config that sets it,");
  }
  const std::string answer =
      server::call_admin(options.access, options.revoke ? "revoke" : action, options.arguments);
  std::fputs(answer.c_str(), stdout);
}

}  // namespace

void add_admin(CLI::App& app) {
  const auto options = std::make_shared<AdminOptions>();
  CLI::App& admin = *app.add_subcommand("admin", "Act on a running server; answers are JSON");
  admin.require_subcommand(1)->fallthrough();
  OptionGroup group(admin, "Server");
  group.add("config", options->config, "The server's config file, in place of the rest")
      ->type_name("FILE");
  group.add("admin", options->access.address, "The server's --admin address")
      ->type_name("HOST:PORT");
  group.add("admin-key", options->access.key, "The server's --admin-key");
  group
      .add("tls-cert", options->access.trusted, "For https://, a certificate or authority to trust")
      ->type_name("FILE");

  const auto add_action = [&](const std::string& name, const std::string& help) -> CLI::App& {
    return *admin.add_subcommand(name, help)->callback([&admin, options, name] {
      run_admin_action(admin, *options, name);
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
  CLI::App& end = add_action("end", "End a match, or all of one owner's, with no winner");
  add_argument(end, "match", "Its id");
  add_argument(end, "--owner", "As `list` gives it, such as address:192.0.2.7");
  end.require_option(1);
  add_argument(add_action("kick", "Disconnect a player and take away their seats"), "player",
               "Their id")
      ->required();
  CLI::App& token = add_action("token", "Issue a token for an account in your own system");
  add_argument(token, "account", "The account, which becomes the player's id")->required();
  auto* name = add_argument(token, "--name", "The name that other players see");
  token.add_flag("--revoke", options->revoke, "Revoke all of the account's tokens, and kick it")
      ->excludes(name);
  add_action("rebalance", "Even out the matches of a fleet's nodes");
  add_argument(add_action("backup", "Have the server write a backup; see also `wreckon backup`"),
               "file", "A new file, which the server writes")
      ->required()
      ->transform([](const std::string& file) { return std::filesystem::absolute(file).string(); });
}

}  // namespace wreckon::cli
