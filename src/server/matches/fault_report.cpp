#include "matches/fault_report.hpp"

#include <fmt/format.h>

#include "content/stored_content.hpp"
#include "status/log.hpp"

namespace wreckon::server {
namespace {

std::string describe_orders(const OpenOrders& all) {
  std::string text;
  for (const game::PlayerOrders& orders : all) {
    text += fmt::format(" [car {}", orders.car);
    if (orders.move) {
      text += fmt::format(" steer {} throttle {}", orders.move->steer, orders.move->throttle);
    }
    for (const Vec2 point : orders.via) text += fmt::format(" via {},{}", point.x, point.y);
    for (const sim::Shot& shot : orders.fire) {
      text += fmt::format(" fire {} at {}", shot.weapon, shot.target.value_or(0));
    }
    text += ']';
  }
  return text;
}

}  // namespace

FaultReport::FaultReport(const game::Match& match)
    : atlas_(match.atlas()),
      mode_(*match.setup().mode),
      cars_(*match.setup().cars),
      seed_(match.seed()),
      turn_(match.turn()) {}

void FaultReport::log(const std::string& match, const std::string& cause,
                      const OpenOrders& orders) const {
  const ContentVersions content = versions_of(*atlas_);
  log::error(
      "match {} failed in turn {}: {}; build {}, map {} {}, catalogue {}, mode {}, {} cars, "
      "seed {}, orders:{}",
      match, turn_, cause, this_build(), content.map_name, content.map, content.catalogue,
      name_of(mode_), cars_, seed_, describe_orders(orders));
}

}  // namespace wreckon::server
