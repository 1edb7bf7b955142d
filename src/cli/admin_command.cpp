#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "commands.hpp"
#include "config_file.hpp"
#include "option_group.hpp"
#include "wreckon/content/json.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/server/admin.hpp"

namespace wreckon::cli {
namespace {

struct AdminOptions {
  std::string config;
  server::AdminAccess access;
  content::Json arguments = content::Json::object();
  bool revoke = false;
};

void run_admin_action(CLI::App& admin, const AdminOptions& options, const std::string& action) {
  read_config_file(admin, options.config, OtherOptions::skip);
  if (options.access.address.empty()) {
    throw CLI::RequiredError("--admin, or a --config that sets it,");
  }
  const std::string answer = server::call_admin(options.access, options.revoke ? "revoke" : action,
                                                content::compact_json(options.arguments));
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
          options->arguments.add(key, content::Json::of_string(value));
        },
        help);
  };

  add_action("list", "List the matches and their players");
  add_action("create", "Create a match, as a backend does")
      .add_option_function<std::string>(
          "file",
          [options](const std::string& file) {
            options->arguments = content::parse_json(content::read_file(file), file);
          },
          "The body of a `create` request")
      ->required();
  add_argument(add_action("start", "Start a match without those who have not come"), "match",
               "Its id")
      ->required();
  add_argument(add_action("match", "Show a match, with no fog"), "match", "Its id")->required();
  add_argument(add_action("watch", "Issue a token that may watch any match, or one"), "match",
               "Its id");
  add_argument(add_action("results", "Show a page of results, oldest first"), "--after",
               "The `next` of the page before");
  CLI::App& end = add_action("end", "End a match, or all of one owner's");
  add_argument(end, "match", "Its id");
  add_argument(end, "--owner", "As `list` gives it, such as address:192.0.2.7");
  end.add_option_function<std::vector<std::string>>(
         "--winner",
         [options](const std::vector<std::string>& cars) {
           content::Json& winners = options->arguments.add("winners", content::Json::array());
           for (const std::string& car : cars) winners.add(content::Json::of_string(car));
         },
         "A car's id; give it once for each")
      ->allow_extra_args(false);
  end.require_option(1, 0);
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
