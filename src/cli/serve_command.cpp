#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <memory>

#include "commands.hpp"
#include "option_group.hpp"
#include "wreckon/protocol/requests.hpp"
#include "wreckon/server/serve.hpp"

namespace wreckon::cli {
namespace {

struct ServeOptions {
  server::Settings settings;
  std::string config;
  std::string state;
  std::string log_format = "text";
  std::string creators = "anyone";
  int keep_days = in_days(settings.journal.retention.closed_match_age);
  int token_days = in_days(settings.journal.retention.unused_token_age);
  int keep_mb = static_cast<int>(settings.journal.retention.closed_match_bytes >> 20);

  static int in_days(std::chrono::seconds age) {
    return static_cast<int>(duration_cast<std::chrono::days>(age).count());
  }
};

void declare_serving(OptionGroup group, ServeOptions& options) {
  server::Settings& settings = options.settings;
  group.add("config", options.config, "A file of `option = value` lines")->type_name("FILE");
  group.add("listen", settings.listen, "Where clients connect")->type_name("HOST:PORT");
  group.add("http", settings.http, "Where the page and WebSocket are, or none")
      ->type_name("HOST:PORT");
  group.add("admin", settings.admin, "Where metrics and operators' actions are")
      ->type_name("HOST:PORT");
  group.add("paths", settings.paths, "The folder of maps to watch, in place of the shipped ones")
      ->type_name("DIR");
  group.add("catalogue", settings.catalogue, "In place of the shipped catalogue")
      ->type_name("FILE");
  group.number("threads", settings.threads, 1, "Threads that play matches", 1024);
  group.flag("demo", settings.demo, "Keep a race to watch, and one with an open seat");
  group.number("deadline-ms", settings.deadline_ms, 0, "For matches that set none",
               protocol::most_wait_ms);
  group.number("pace-ms", settings.pace_ms, 0, "For matches that set none", protocol::most_wait_ms);
  group.add("log-level", settings.log_level, "The least that is logged")
      ->check(CLI::IsMember({"debug", "info", "warn", "error"}));
  group.add("log-format", options.log_format, "")->check(CLI::IsMember({"text", "json"}));
}

void declare_journal(OptionGroup group, ServeOptions& options) {
  group.add("state", options.state, "The journal's folder, or none [~/.local/state/wreckon]")
      ->type_name("DIR");
  group.number("keep-days", options.keep_days, 0, "How long finished matches are kept", 36'500);
  group.number("keep-mb", options.keep_mb, 0, "How much room they may take");
  group.number("token-days", options.token_days, 1, "How long an unused token lasts", 36'500);
}

void declare_fleet(OptionGroup group, server::Settings& settings) {
  store::NatsOptions& nats = settings.journal.nats;
  group.add("nats", nats.url, "Join a fleet on these NATS servers")->type_name("URL,...");
  declare_nats_access(group, nats);
  group.number("nats-replicas", nats.replicas, 0, "0 is three on a cluster, and otherwise one", 5);
  group.add("advertise", settings.advertise, "Where clients are sent to reach this node")
      ->type_name("HOST:PORT");
  group.add("advertise-url", settings.advertise_url, "The same for WebSocket")->type_name("URL");
}

void declare_access(OptionGroup group, ServeOptions& options) {
  server::Access& access = options.settings.access;
  group.add("key", access.key, "The access key that `hello` must carry");
  group.flag("public", access.is_public, "Listen beyond loopback with no access key");
  group.add("admin-key", access.admin_key, "The key for operators' actions");
  group.add("creators", options.creators, "Who may create matches")
      ->check(CLI::IsMember({"anyone", "accounts"}));
  group.add("allow-origin", access.origins, "Other sites whose pages may connect")
      ->delimiter(',')
      ->type_name("URL")
      ->default_str("");
  group.add("tls-cert", access.certificate, "A PEM chain: TLS on --listen and --http")
      ->type_name("FILE");
  group.add("tls-key", access.certificate_key, "Its key")->type_name("FILE");
}

void declare_limits(OptionGroup group, server::Limits& limits) {
  group.number("max-line-bytes", limits.line_bytes, 256, "The longest request", 1 << 20);
  group.number("max-queue-bytes", limits.queue_bytes, 1024, "What may wait for a slow reader");
  group.number("max-rate", limits.requests_per_s, 1, "Requests a second on one connection");
  group.number("max-connections", limits.connections, 1, "In all");
  group.number("max-connections-per-address", limits.connections_per_address, 1, "Except loopback");
  group.number("max-matches", limits.matches, 1, "Unfinished matches on this node");
  group.number("max-matches-per-player", limits.matches_per_player, 1, "Created or seated in");
  group.number("max-cars", limits.cars, 1, "Cars in one match", game::most_cars);
  group.number("max-turns", limits.turns, 1, "Turns in one match", game::most_turns);
  group.number("min-pace-ms", limits.least_pace_ms, 0, "The least pace_ms and deadline_ms",
               protocol::most_wait_ms);
}

void declare_time_outs(OptionGroup group, server::TimeOuts& time_outs) {
  group.number("hello-timeout-ms", time_outs.hello_ms, 1, "For a connection to say hello");
  group.number("idle-timeout-ms", time_outs.idle_ms, 1, "For a silent connection in no match");
  group.number("dead-timeout-ms", time_outs.dead_ms, 1000, "For a peer that takes no packets",
               3'600'000);
  group.number("abandoned-timeout-ms", time_outs.abandoned_ms, 1, "For a match with nobody in it");
  group.number("finished-timeout-ms", time_outs.finished_ms, 1, "For a finished match to be seen");
}

/// Takes the text between quotes, or else what comes before any " #".
std::string config_value(std::string text) {
  CLI::detail::trim(text);
  if (text.starts_with('"') || text.starts_with('\'')) {
    const std::size_t end = text.find(text.front(), 1);
    if (end == std::string::npos) throw std::runtime_error("the quote is never closed");
    return text.substr(1, end - 1);
  }
  return CLI::detail::trim_copy(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
}

void apply_config_line(CLI::App& command, const std::string& line) {
  if (line.empty() || line.starts_with('#') || line.starts_with(';') || line.starts_with('['))
    return;
  const std::size_t equals = line.find('=');
  if (equals == std::string::npos) throw std::runtime_error("expected `option = value`");
  std::string name = CLI::detail::to_lower(CLI::detail::trim_copy(line.substr(0, equals)));
  std::ranges::replace(name, '_', '-');
  CLI::Option* const option = command.get_option_no_throw("--" + name);
  if (option == nullptr || name == "config" || name == "help") {
    throw std::runtime_error("unknown option \"" + name + '"');
  }
  if (!option->get_configurable()) return;
  option->add_result(config_value(line.substr(equals + 1)))->run_callback();
}

/// Fills in the options that neither a flag nor a variable gave. CLI11's own reader would put the
/// file above the environment, and would cut a key short at a space or a "#".
void read_serve_config(CLI::App& command, const std::string& file) {
  for (CLI::Option* option : command.get_options()) option->configurable(option->count() == 0);
  std::ifstream in(file);
  if (!in || std::filesystem::is_directory(file)) throw std::runtime_error("cannot read " + file);
  int number = 1;
  for (std::string line; std::getline(in, line); ++number) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    try {
      apply_config_line(command, CLI::detail::trim(line));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(file + ':' + std::to_string(number) + ": " + error.what());
    }
  }
}

void run_serve(CLI::App& command, ServeOptions& options) {
  if (!options.config.empty()) read_serve_config(command, options.config);
  server::Settings& settings = options.settings;
  settings.log_as_json = options.log_format == "json";
  settings.access.only_accounts_create = options.creators == "accounts";
  if (settings.journal.nats.url.empty())
    settings.journal.folder = store::state_folder(options.state);
  settings.journal.retention = {std::chrono::days(options.keep_days),
                                static_cast<std::uint64_t>(options.keep_mb) << 20,
                                std::chrono::days(options.token_days)};
  server::serve(settings);
}

}  // namespace

void add_serve(CLI::App& app) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *app.add_subcommand("serve", "Host matches over TCP and WebSocket");
  declare_serving({command, "Serving"}, *options);
  declare_journal({command, "Journal"}, *options);
  declare_access({command, "Access"}, *options);
  declare_limits({command, "Limits"}, options->settings.limits);
  declare_time_outs({command, "Time-outs"}, options->settings.time_outs);
  declare_fleet({command, "Fleet"}, options->settings);
  command.footer("A flag overrides a variable, which overrides the config file.");
  command.callback([options, &command] { run_serve(command, *options); });
}

}  // namespace wreckon::cli
