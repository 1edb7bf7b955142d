#pragma once

#include <optional>
#include <string>
#include <vector>

#include "admin/actions.hpp"
#include "wreckon/content/json.hpp"

namespace wreckon::server::admin {

/// One call on the admin address. Its handler answers once, on any thread, or else throws, before
/// it changes anything: a Refusal, or std::invalid_argument for a wrong argument.
struct Action {
  /// Null counts as absent.
  bool has(std::string_view name) const;
  const std::string& text(std::string_view name) const;
  const std::string& player(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;
  int number(std::string_view name, int least, int most) const;

  /// `body` is a JSON object.
  void succeed(const std::string& body) const;
  void fail(int status, const std::string& why) const { answer(admin_failure(status, why)); }
  void refuse(const Refusal& refusal) const;
  /// Answers with what `step` throws.
  void attempt(const std::function<void()>& step) const;

  Services& services;
  std::shared_ptr<const content::Json> arguments;
  AdminAnswer answer;
};

// operator_actions.cpp
void list(const Action& action);
void kick(const Action& action);
void token(const Action& action);
void revoke(const Action& action);
void backup(const Action& action);
void rebalance(const Action& action);

// match_actions.cpp
void create(const Action& action);
void start(const Action& action);
void end(const Action& action);
void match(const Action& action);
void watch(const Action& action);
void results(const Action& action);

}  // namespace wreckon::server::admin
