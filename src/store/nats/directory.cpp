#include "nats/directory.hpp"

#include <fmt/core.h>

#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {

Message as_message(const Claim& claim) {
  return {fmt::format("match.{}.{}", claim.match, claim.tenure), encode(claim)};
}

Message closing_claim(const std::string& match, std::uint32_t tenure,
                      std::vector<std::string> content) {
  return as_message({.match = match,
                     .tenure = tenure + 1,
                     .content = std::move(content),
                     .closed_s = unix_seconds()});
}

Message node_notice(const std::string& node, std::int64_t sealed_s) {
  return {"node." + node, encode(sealed_s)};
}

void Directory::catch_up() {
  const std::lock_guard reading(reading_);
  const std::int64_t began_s = unix_seconds();
  if (began_s - caught_up_s_ > news_lasts_s / 2) {
    Copy fresh;
    stream_.read_from(1, [&](const Message& message) { fresh.apply(message); });
    const std::lock_guard lock(mutex_);
    copy_ = std::move(fresh);
  } else {
    stream_.read_from(copy_.next_sequence, [&](const Message& message) {
      const std::lock_guard lock(mutex_);
      copy_.apply(message);
    });
  }
  caught_up_s_ = began_s;
}

std::optional<Claim> Directory::find(const std::string& match) const {
  const std::lock_guard lock(mutex_);
  const auto found = copy_.open.find(match);
  return found == copy_.open.end() ? std::nullopt : std::optional(found->second.claim);
}

std::vector<Claim> Directory::claims_of(const std::string& node) const {
  const std::lock_guard lock(mutex_);
  std::vector<Claim> claims;
  for (const auto& [match, known] : copy_.open) {
    if (known.claim.node == node) claims.push_back(known.claim);
  }
  return claims;
}

std::vector<ListedMatch> Directory::list(const ListQuery& query,
                                         const std::string& except_node) const {
  const std::lock_guard lock(mutex_);
  std::vector<ListedMatch> listed;
  const auto add = [&](const Claim& claim) {
    if (claim.node != except_node) listed.push_back({claim.match, claim.listing, claim.address});
  };
  if (query.player.empty()) {
    for (auto at = copy_.open.upper_bound(query.after);
         at != copy_.open.end() && listed.size() < query.limit; ++at) {
      if (query.with_hidden || !at->second.claim.listing.hidden) add(at->second.claim);
    }
  } else {
    for (auto at = copy_.seats.upper_bound({query.player, query.after});
         at != copy_.seats.end() && at->first == query.player && listed.size() < query.limit;
         ++at) {
      add(copy_.open.at(at->second).claim);
    }
  }
  return listed;
}

std::map<std::string, Directory::Node> Directory::nodes() const {
  const std::lock_guard lock(mutex_);
  return copy_.nodes;
}

bool Directory::is_sealed(const std::string& node) const {
  const std::lock_guard lock(mutex_);
  const auto found = copy_.nodes.find(node);
  return found != copy_.nodes.end() && found->second.sealed_s != 0;
}

std::set<std::string> Directory::content_in_use() const {
  const std::lock_guard lock(mutex_);
  std::set<std::string> hashes;
  for (const auto* matches : {&copy_.open, &copy_.closed}) {
    for (const auto& [match, known] : *matches) {
      hashes.insert(known.claim.content.begin(), known.claim.content.end());
    }
  }
  return hashes;
}

std::vector<std::uint64_t> Directory::forget_before(std::int64_t time_s) {
  const std::lock_guard lock(mutex_);
  std::vector<std::uint64_t> sequences;
  std::erase_if(copy_.closed, [&](const auto& item) {
    if (item.second.claim.closed_s >= time_s) return false;
    sequences.insert(sequences.end(), item.second.sequences.begin(), item.second.sequences.end());
    return true;
  });
  for (auto at = copy_.nodes.begin(); at != copy_.nodes.end();) {
    Node& node = at->second;
    const bool is_gone = node.sealed_s != 0 && node.sealed_s < time_s && node.matches == 0;
    const auto kept = node.sequences.end() - (is_gone || node.sequences.empty() ? 0 : 1);
    sequences.insert(sequences.end(), node.sequences.begin(), kept);
    node.sequences.erase(node.sequences.begin(), kept);
    at = is_gone ? copy_.nodes.erase(at) : std::next(at);
  }
  return sequences;
}

void Directory::Copy::apply(const Message& message) {
  next_sequence = message.sequence + 1;
  if (key_part(message.key, 0) == "node") {
    Node& node = nodes[key_part(message.key, 1)];
    node.sealed_s = decode<std::int64_t>(message.body);
    node.sequences.push_back(message.sequence);
    return;
  }
  auto claim = decode<Claim>(message.body);
  auto was = open.extract(claim.match);
  if (was) {
    count(was.mapped().claim, false);
  } else {
    was = closed.extract(claim.match);
  }
  Known known = was ? std::move(was.mapped()) : Known{};
  known.sequences.push_back(message.sequence);
  const bool is_rewrite = claim.tenure == known.claim.tenure && claim.node == known.claim.node;
  if (!was || claim.tenure > known.claim.tenure || is_rewrite) known.claim = std::move(claim);
  const bool is_open = known.claim.closed_s == 0;
  if (is_open) count(known.claim, true);
  (is_open ? open : closed).emplace(known.claim.match, known);
}

void Directory::Copy::count(const Claim& claim, bool in) {
  nodes[claim.node].matches += in ? 1 : -1;
  for (const std::string& player : claim.listing.players) {
    if (in) {
      seats.emplace(player, claim.match);
    } else {
      seats.erase({player, claim.match});
    }
  }
}

}  // namespace wreckon::store::nats
