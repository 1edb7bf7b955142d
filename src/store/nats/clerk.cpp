#include "nats/clerk.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "nats/tokens.hpp"

namespace wreckon::store::nats {
namespace {

constexpr auto clerk_retry_interval = std::chrono::milliseconds(100);
// Long enough for a takeover, so that a client who asks during one is simply answered late.
constexpr auto longest_search = 2 * dead_after;

}  // namespace

void Clerk::start() {
  const auto answer = [this] { answer_all(); };
  worker_.start("fleet-clerk", {answer, answer, clerk_retry_interval});
}

void Clerk::find_token(std::string hash, Answer<std::optional<Player>> answer) {
  worker_.post([this, hash = std::move(hash), answer = std::move(answer)] {
    token_hashes_.push_back(hash);
    token_answers_.push_back(answer);
  });
}

void Clerk::locate(std::string match, Answer<Whereabouts> answer) {
  worker_.post([this, search = Search{std::move(match), std::move(answer)}] {
    searches_.push_back(search);
  });
}

void Clerk::list(ListQuery query, Answer<std::vector<ListedMatch>> answer) {
  worker_.post([this, query = std::move(query), answer = std::move(answer)] {
    lists_.emplace_back(query, answer);
  });
}

void Clerk::answer_all() {
  if (!token_hashes_.empty()) answer_about_tokens();
  if (!searches_.empty() || !lists_.empty()) answer_about_matches();
}

void Clerk::answer_about_tokens() try {
  auto players = use_tokens(fleet_.streams.tokens, token_hashes_, fleet_.options.retention);
  for (std::size_t i = 0; i < players.size(); ++i) token_answers_[i](std::move(players[i]));
  token_hashes_.clear();
  token_answers_.clear();
} catch (const std::exception& error) {
  spdlog::debug("tokens must wait: {}", error.what());
}

void Clerk::answer_about_matches() {
  bool is_current = true;
  try {
    fleet_.directory.catch_up();
  } catch (const std::exception&) {
    is_current = false;
  }
  const std::string self = fleet_.roster.self().node;
  for (const auto& [query, answer] : std::exchange(lists_, {})) {
    answer(fleet_.directory.list(query, self));
  }
  std::erase_if(searches_, [&](const Search& search) {
    using enum Whereabouts::Kind;
    Whereabouts found = whereabouts_of(search.match);
    if (found.kind == unknown && !is_current) found.kind = unavailable;
    if (found.kind == unavailable && Clock::now() - search.began < longest_search) return false;
    search.answer(std::move(found));
    return true;
  });
}

Whereabouts Clerk::whereabouts_of(const std::string& match) const {
  using enum Whereabouts::Kind;
  if (has_adopted_(match)) return {here};
  const auto claim = fleet_.directory.find(match);
  if (!claim) return {unknown};
  // At this node's own address, the owner is this node or the process that it replaced.
  const bool owner_can_serve =
      claim->address.tcp != fleet_.roster.self().address.tcp &&
      !fleet_.directory.is_sealed(claim->node) &&
      std::ranges::count(fleet_.roster.live(), claim->node, &Beat::node) > 0;
  return owner_can_serve ? Whereabouts{elsewhere, claim->address} : Whereabouts{unavailable};
}

}  // namespace wreckon::store::nats
