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

  void declare_postgres(OptionGroup group, const std::string& help) {
    group.add("postgres", postgres_, help)->type_name("URL");
    // A node that ignored these would start on an empty journal of its own.
    for (const std::string name : {"nats", "nats-fleet", "nats-credentials", "nats-ca", "nats-cert",
                                   "nats-key", "nats-replicas"}) {
      group.add(name, removed_, "")->group("")->each([name](const std::string& value) {
        if (value.empty()) return;
        throw std::runtime_error(
            "`" + name +
            "` is set, but a fleet is now kept in PostgreSQL. Move it there with "
            "tools/move_fleet.py (see docs/fleet.md), then set `postgres` and remove every `nats` "
            "flag, line and WRECKON_NATS variable");
      });
    }
  }

  /// For a command that may make a journal.
  void declare_keeping(OptionGroup group) {
    constexpr int most_days = 36'500;
    group.number("keep-days", keep_days_, 0, "How long finished matches are kept", most_days);
    group.number("keep-mb", keep_mb_, 0, "How much room they may take");
    group.number("token-days", token_days_, 1, "How long an unused token lasts", most_days);
  }

  /// For a command other than `serve`.
  void declare_for_tool(CLI::App& command, const std::string& state_help) {
    OptionGroup group(command, "Journal");
    group.add("config", config_, "The server's config file, in place of the rest")
        ->type_name("FILE");
    declare_state(group, state_help);
    declare_postgres(group, "A fleet's database");
  }

  store::Options chosen() const {
    return {postgres_.empty() ? store::state_folder(state_) : std::filesystem::path(),
            postgres_,
            {std::chrono::days(keep_days_), static_cast<std::uint64_t>(keep_mb_) << 20,
             std::chrono::days(token_days_)}};
  }

  /// A `--state` that was given beats a fleet that only the config file names.
  store::Options chosen_for_tool(CLI::App& command) {
    const bool wants_folder = !state_.empty() && postgres_.empty();
    read_config_file(command, config_, OtherOptions::skip);
    if (wants_folder) postgres_.clear();
    return chosen();
  }

  /// A config file that names no journal may be another user's, whose default folder is not ours.
  store::Options chosen_without_doubt(CLI::App& command) {
    store::Options options = chosen_for_tool(command);
    if (config_.empty() || !state_.empty() || !postgres_.empty()) return options;
    throw std::runtime_error(config_ +
                             " sets neither `state` nor `postgres`: give the server's --state");
  }

 private:
  static int in_days(std::chrono::seconds age) {
    return static_cast<int>(duration_cast<std::chrono::days>(age).count());
  }

  std::string config_;
  std::string state_;
  std::string postgres_;
  std::string removed_;
  int keep_days_ = in_days(store::Retention{}.closed_match_age);
  int token_days_ = in_days(store::Retention{}.unused_token_age);
  int keep_mb_ = static_cast<int>(store::Retention{}.closed_match_bytes >> 20);
};

}  // namespace wreckon::cli
