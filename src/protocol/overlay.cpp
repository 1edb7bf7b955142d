#include "json_writer.hpp"
#include "orders.hpp"
#include "wreckon/protocol/messages.hpp"

namespace wreckon::protocol {
namespace overlay {

using wire::Points;

struct Path {
  std::string_view name;
  Points waypoints;
};
BOOST_DESCRIBE_STRUCT(Path, (), (name, waypoints))

struct Overlay {
  static constexpr std::string_view type = "overlay";
  std::string_view version;
  std::vector<Path> paths;
};
BOOST_DESCRIBE_STRUCT(Overlay, (), (version, paths))

struct Driver {
  std::string_view decision;
  std::string_view why;
  std::span<const std::string> saw;
  std::vector<wire::Placing> look_ahead;
  wire::Thousandths steer;
  wire::Thousandths throttle;
  std::vector<wire::Shot> fire;
};
BOOST_DESCRIBE_STRUCT(Driver, (), (decision, why, saw, look_ahead, steer, throttle, fire))

struct Decisions {
  static constexpr std::string_view type = "decisions";
  int turn = 0;
  wire::Keyed<Driver> drivers;
};
BOOST_DESCRIBE_STRUCT(Decisions, (), (turn, drivers))

namespace {

Path path_of(const content::Path& path) {
  return {path.name, wire::each(path.waypoints, [](const content::Waypoint& waypoint) {
            return wire::point(waypoint.position);
          })};
}

Driver driver_of(const ai::Explanation& explanation) {
  return {.decision = explanation.decision,
          .why = explanation.why,
          .saw = explanation.saw,
          .look_ahead = wire::each(explanation.look_ahead, wire::placing),
          .steer = explanation.orders.move.steer,
          .throttle = explanation.orders.move.throttle,
          .fire = wire::each(explanation.orders.fire, wire::shot_of)};
}

}  // namespace
}  // namespace overlay

std::string write_overlay(const nav::Atlas& atlas, const request::Overlay& /*request*/,
                          const RequestId& id) {
  const content::Map& map = atlas.map();
  return message_of(overlay::Overlay{map.version, wire::each(map.paths, overlay::path_of)}, id);
}

std::string write_decisions(int turn, std::span<const ai::Explanation> explanations) {
  overlay::Decisions decisions{.turn = turn};
  for (const ai::Explanation& explanation : explanations) {
    decisions.drivers.add(explanation.car, overlay::driver_of(explanation));
  }
  return message_of(decisions);
}

}  // namespace wreckon::protocol
