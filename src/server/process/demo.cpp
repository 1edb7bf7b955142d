#include "process/demo.hpp"

#include <algorithm>

#include "matches/creation.hpp"
#include "matches/secrets.hpp"
#include "status/log.hpp"
#include "wreckon/core/address.hpp"

namespace wreckon::server {
namespace {

constexpr auto demo_check_interval = std::chrono::milliseconds(500);

/// A circuit if there is one.
std::string demo_map(const Services& services) {
  std::vector<protocol::MapSummary> maps = map_summaries(services);
  std::erase_if(maps, [](const protocol::MapSummary& map) { return !map.version; });
  if (maps.empty()) throw std::runtime_error("no map has loaded");
  const auto circuit = std::ranges::find_if(
      maps, [](const protocol::MapSummary& map) { return map.mode->traits().races; });
  return (circuit == maps.end() ? maps.front() : *circuit).name;
}

}  // namespace

Demo::Demo(Services& services)
    : services_(services), timer_(services.loader.make_timer([this] { replenish(); })) {
  replenish();
}

void Demo::replenish() {
  timer_->set(services_.loader.now() + demo_check_interval);
  if (being_created_ > 0 || !services_.health.is_ready()) return;
  try {
    keep("demo", 0);
    keep("play", 1);
  } catch (const std::exception& error) {
    log::warn("there is no demo match: {}", error.what());
    timer_->set(services_.loader.now() + std::chrono::minutes(1));
  }
}

void Demo::keep(const std::string& alias, int players) {
  const game::Phase wanted = players == 0 ? game::Phase::running : game::Phase::waiting;
  for (const Row& row : services_.directory.named(std::string(demo_creator))) {
    if (row.summary.players == players && row.summary.phase == wanted) {
      return services_.directory.set_alias(alias, row.summary.match);
    }
  }
  const std::string id = alias + '-' + new_id(services_.system);
  const auto draft = std::make_shared<Draft>(
      services_, id, std::string(demo_creator), no_owner,
      protocol::request::Create{.map = demo_map(services_), .setup = {.players = players}});
  draft->build();
  ++being_created_;
  draft->store([this, alias, id](store::Creation /*creation*/) {
    services_.directory.set_alias(alias, id);
    --being_created_;
  });
}

void log_demo_directions(const store::Address& address) {
  const auto [host, port] = split_address(address.tcp);
  log::info("to watch the demo, run `nc {} {}` and paste:", host, port);
  log::info(R"(  {{"type":"hello","protocol":1,"name":"ann"}})");
  log::info(R"(  {{"type":"watch","match":"demo"}})");
  log::info("or, after the hello, take a seat and drive:");
  log::info(R"(  {{"type":"join","match":"play"}})");
  log::info(R"(  {{"type":"orders","turn":1,"move":{{"steer":0,"throttle":1}}}})");
}

}  // namespace wreckon::server
