#include "nats/streams.hpp"

#include <algorithm>
#include <thread>

namespace wreckon::store::nats {
namespace {

constexpr auto leader_patience = std::chrono::seconds(30);
constexpr auto leader_retry_interval = std::chrono::milliseconds(200);
constexpr std::uint64_t least_archive_bytes = 1 << 20;

std::string checked_fleet_name(const std::string& fleet) {
  if (is_plain_name(fleet)) return fleet;
  throw std::runtime_error("a fleet's name may have only letters, digits, '-' and '_'");
}

}  // namespace

Streams::Streams(Connection& connection, const std::string& fleet)
    : logs(connection, checked_fleet_name(fleet), "logs"),
      directory(connection, fleet, "directory"),
      archive(connection, fleet, "archive"),
      content(connection, fleet, "content"),
      tokens(connection, fleet, "tokens") {}

void Streams::establish(const Options& options) const {
  // To JetStream, a limit of 0 is no limit.
  const auto age = [](std::chrono::seconds limit) {
    return std::max(limit, std::chrono::seconds(1));
  };
  const Retention& retention = options.retention;
  const auto archive_bytes =
      static_cast<std::int64_t>(std::max(retention.closed_match_bytes, least_archive_bytes));
  const int replicas = options.nats.replicas;
  for (const auto deadline = std::chrono::steady_clock::now() + leader_patience;;) {
    try {
      logs.establish({}, replicas);
      directory.establish({}, replicas);
      archive.establish({.age = age(retention.closed_match_age), .bytes = archive_bytes}, replicas);
      content.establish({.latest_only = true}, replicas);
      tokens.establish({.latest_only = true, .age = age(retention.unused_token_age)}, replicas);
      return;
    } catch (const Unreachable&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
      std::this_thread::sleep_for(leader_retry_interval);
    }
  }
}

bool is_plain_name(std::string_view name) {
  constexpr std::size_t longest = 128;
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  return !name.empty() && name.size() <= longest && std::ranges::all_of(name, is_plain);
}

}  // namespace wreckon::store::nats
