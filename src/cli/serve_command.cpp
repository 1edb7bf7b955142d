#include <CLI/CLI.hpp>
#include <memory>

#include "commands.hpp"
#include "journal_options.hpp"
#include "wreckon/protocol/requests.hpp"
#include "wreckon/server/serve.hpp"

namespace wreckon::cli {
namespace {

struct ServeOptions {
  server::Settings settings;
  std::string config;
  JournalOptions journal;
  std::string log_format = "text";
  std::string creators = "anyone";
  std::vector<std::string> proxy_protocol;
};

void declare_serving(OptionGroup group, ServeOptions& options) {
  server::Settings& settings = options.settings;
  group.add("config", options.config, "A file of `option = value` lines")->type_name("FILE");
  group.add("listen", settings.listen, "Where clients connect")->type_name("HOST:PORT");
  group.add("http", settings.http, "Where the page and WebSocket are, or none")
      ->type_name("HOST:PORT");
  group
      .add("admin", settings.admin,
           "Where metrics and operators' actions are; https:// before it for TLS")
      ->type_name("HOST:PORT");
  group.add("paths", settings.paths, "The folder of maps to watch, in place of the shipped ones")
      ->type_name("DIR");
  group.add("catalogue", settings.catalogue, "In place of the shipped catalogue")
      ->type_name("FILE");
  group.add("quick-play", settings.quick_play, "The setups for quick play, which it watches")
      ->type_name("FILE");
  group.number("threads", settings.threads, 1, "Threads that play matches", 1024)
      ->default_str("one for each core");
  group.flag("demo", settings.demo, "Keep a race to watch, and one with an open seat");
  group.number("deadline-ms", settings.deadline_ms, 0, "For matches that set none",
               protocol::most_wait_ms);
  group.number("pace-ms", settings.pace_ms, 0, "For matches that set none", protocol::most_wait_ms);
  group.choice("log-level", settings.log_level, "The least that is logged",
               {"debug", "info", "warn", "error"});
  group.choice("log-format", options.log_format, "Plain lines, or a JSON object on each",
               {"text", "json"});
}

void declare_fleet(OptionGroup group, ServeOptions& options) {
  server::Settings& settings = options.settings;
  options.journal.declare_postgres(group, "Join the fleet that is kept in this database");
  group.add("advertise", settings.advertise, "Where clients are sent to reach this node")
      ->type_name("HOST:PORT");
  group.add("advertise-url", settings.advertise_url, "The same for WebSocket")->type_name("URL");
}

void declare_access(OptionGroup group, ServeOptions& options) {
  server::Access& access = options.settings.access;
  group.add("key", access.key, "The access key that `hello` must carry");
  group.flag("public", access.is_public, "Listen beyond loopback with no access key");
  group.add("admin-key", access.admin_key, "The key for operators' actions");
  group.choice("creators", options.creators, "Who may create matches", {"anyone", "accounts"});
  group.add("allow-origin", access.origins, "Other sites whose pages may connect")
      ->delimiter(',')
      ->type_name("URL")
      ->default_str("");
  group
      .add("trusted-proxy", access.proxies, "Addresses or ranges that may name a client's address")
      ->delimiter(',')
      ->type_name("IP[/BITS]")
      ->default_str("");
  group
      .add("proxy-protocol", options.proxy_protocol,
           "Ports where they do so in the PROXY protocol: listen, http")
      ->delimiter(',')
      ->type_name("PORT")
      ->default_str("");
  group.add("tls-cert", access.certificate, "A PEM chain: TLS on --listen and --http")
      ->type_name("FILE");
  group.add("tls-key", access.certificate_key, "Its key")->type_name("FILE");
}

void declare_webhook(OptionGroup group, server::Webhook& webhook) {
  group.add("webhook", webhook.url, "Where results are posted")->type_name("URL");
  group.add("webhook-secret", webhook.secrets, "What signs them: whsec_ and then base64")
      ->delimiter(',')
      ->default_str("");
  group.add("webhook-ca", webhook.trusted, "For https://, a certificate or authority to trust")
      ->type_name("FILE");
}

void declare_limits(OptionGroup group, server::Limits& limits) {
  group.number("max-line-bytes", limits.line_bytes, 256, "The longest request", 1 << 20);
  group.number("max-queue-bytes", limits.queue_bytes, 1024, "What may wait for a slow reader");
  group.number("max-rate", limits.requests_per_s, 1, "Requests a second on one connection");
  group.number("max-chat-per-minute", limits.chat_per_minute, 0,
               "Lines from one seat; 0 for no chat");
  group.number("max-connections", limits.connections, 1, "In all");
  group.number("max-connections-per-address", limits.connections_per_address, 1, "Except loopback");
  group.number("max-guests-per-address", limits.guests_per_address, 1,
               "New ones an hour, except loopback");
  group.number("max-matches", limits.matches, 1, "Unfinished matches on this node");
  group.number("max-matches-per-player", limits.matches_per_player, 1, "Created or seated in");
  group.number("max-matches-per-owner", limits.matches_per_owner, 1,
               "Created by one account or address");
  group.number("max-match-mb-per-owner", limits.match_mib_per_owner, 1,
               "The memory of those matches");
  group.number("max-queue-mb-per-owner", limits.queue_mib_per_owner, 1,
               "What may wait for all its connections");
  group.number("max-cars", limits.cars, 1, "Cars in one match", game::most_cars);
  group.number("max-turns", limits.turns, 1, "Turns in one match", game::most_turns);
  group.number("max-turn-ms", limits.turn_ms, 1, "How long one turn may take to compute");
  group.number("min-pace-ms", limits.least_pace_ms, 0, "The least time between a match's turns",
               protocol::most_wait_ms);
}

void declare_time_outs(OptionGroup group, server::TimeOuts& time_outs) {
  group.number("hello-timeout-ms", time_outs.hello_ms, 1, "For a connection to say hello");
  group.number("idle-timeout-ms", time_outs.idle_ms, 1, "For a silent connection in no match");
  group.number("dead-timeout-ms", time_outs.dead_ms, 1000, "For a peer that takes no packets",
               3'600'000);
  group.number("abandoned-timeout-ms", time_outs.abandoned_ms, 1, "For a match with nobody in it");
  group.number("vanished-timeout-ms", time_outs.vanished_ms, 1, "For a player to connect again");
  group.number("finished-timeout-ms", time_outs.finished_ms, 1, "For a finished match to be seen");
}

void run_serve(CLI::App& command, ServeOptions& options) {
  read_config_file(command, options.config, OtherOptions::refuse);
  server::Settings& settings = options.settings;
  settings.log_as_json = options.log_format == "json";
  settings.access.only_accounts_create = options.creators == "accounts";
  for (auto* list : {&settings.access.origins, &settings.access.proxies, &settings.webhook.secrets,
                     &options.proxy_protocol}) {
    for (std::string& item : *list) CLI::detail::trim(item);
    std::erase(*list, "");
  }
  settings.access.listen_has_proxy_header = std::erase(options.proxy_protocol, "listen") > 0;
  settings.access.http_has_proxy_header = std::erase(options.proxy_protocol, "http") > 0;
  if (!options.proxy_protocol.empty()) {
    throw CLI::ValidationError("--proxy-protocol",
                               "takes listen, http or both, not " + options.proxy_protocol.front());
  }
  settings.journal = options.journal.chosen();
  server::serve(settings, command.get_parent()->version());
}

}  // namespace

void add_serve(CLI::App& app) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *app.add_subcommand("serve", "Host matches over TCP and WebSocket");
  declare_serving({command, "Serving"}, *options);
  options->journal.declare_state({command, "Journal"}, "The journal's folder, or none");
  options->journal.declare_keeping({command, "Journal"});
  declare_access({command, "Access"}, *options);
  declare_webhook({command, "Webhook"}, options->settings.webhook);
  declare_limits({command, "Limits"}, options->settings.limits);
  declare_time_outs({command, "Time-outs"}, options->settings.time_outs);
  declare_fleet({command, "Fleet"}, *options);
  command.footer("A flag overrides a variable, which overrides the config file.");
  command.callback([options, &command] { run_serve(command, *options); });
}

}  // namespace wreckon::cli
