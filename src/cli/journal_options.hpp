#pragma once

#include "config_file.hpp"
#include "option_group.hpp"
#include "wreckon/store/options.hpp"

namespace wreckon::cli {

/// The options that say where a journal is, for `serve` and for the commands that work on one.
class JournalOptions {
 public:
  void declare_state(OptionGroup group, const std::string& help) {
    group.add("state", state_, help + " [~/.local/state/wreckon]")->type_name("DIR");
  }

  void declare_nats(OptionGroup group, const std::string& help) {
    group.add("nats", nats_.url, help)->type_name("URL,...");
    group.add("nats-fleet", nats_.fleet, "The fleet's name");
    group.add("nats-credentials", nats_.credentials, "A NATS credentials file")->type_name("FILE");
    group.add("nats-ca", nats_.ca, "Trust this authority, and insist on TLS")->type_name("FILE");
    group.add("nats-cert", nats_.certificate, "A client certificate for NATS")->type_name("FILE");
    group.add("nats-key", nats_.key, "Its key")->type_name("FILE");
  }

  /// For a command that may make a journal.
  void declare_keeping(OptionGroup group) {
    constexpr int most_days = 36'500;
    group.number("keep-days", keep_days_, 0, "How long finished matches are kept", most_days);
    group.number("keep-mb", keep_mb_, 0, "How much room they may take");
    group.number("token-days", token_days_, 1, "How long an unused token lasts", most_days);
    group.number("nats-replicas", nats_.replicas, 0, "0 is three on a cluster, and otherwise one",
                 5);
  }

  /// For a command other than `serve`.
  void declare_for_tool(CLI::App& command, const std::string& state_help) {
    OptionGroup group(command, "Journal");
    group.add("config", config_, "The server's config file, in place of the rest")
        ->type_name("FILE");
    declare_state(group, state_help);
    declare_nats(group, "A fleet's NATS servers");
  }

  store::Options chosen() const {
    return {nats_.url.empty() ? store::state_folder(state_) : std::filesystem::path(),
            nats_,
            {std::chrono::days(keep_days_), static_cast<std::uint64_t>(keep_mb_) << 20,
             std::chrono::days(token_days_)}};
  }

  /// A `--state` that was given beats a fleet that only the config file names.
  store::Options chosen_for_tool(CLI::App& command) {
    const bool wants_folder = !state_.empty() && nats_.url.empty();
    read_config_file(command, config_, OtherOptions::skip);
    if (wants_folder) nats_.url.clear();
    return chosen();
  }

  /// A config file that names no journal may be another user's, whose default folder is not ours.
  store::Options chosen_without_doubt(CLI::App& command) {
    store::Options options = chosen_for_tool(command);
    if (config_.empty() || !state_.empty() || !nats_.url.empty()) return options;
    throw std::runtime_error(config_ +
                             " sets neither `state` nor `nats`: give the server's --state");
  }

 private:
  static int in_days(std::chrono::seconds age) {
    return static_cast<int>(duration_cast<std::chrono::days>(age).count());
  }

  std::string config_;
  std::string state_;
  store::NatsOptions nats_;
  int keep_days_ = in_days(store::Retention{}.closed_match_age);
  int token_days_ = in_days(store::Retention{}.unused_token_age);
  int keep_mb_ = static_cast<int>(store::Retention{}.closed_match_bytes >> 20);
};

}  // namespace wreckon::cli
