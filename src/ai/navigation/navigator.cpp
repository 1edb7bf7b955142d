#include "wreckon/ai/navigator.hpp"

#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai {

sim::Move navigate(const Situation& seen, Navigator& /*navigator*/, const Target& target) {
  return drive_toward(seen, target.position, target.stop ? 0 : infinity);
}

std::optional<sim::Move> recover(const Situation& /*seen*/, Navigator& /*navigator*/,
                                 const Target& /*rejoin*/) {
  return std::nullopt;
}

sim::Move follow_via(const Situation& seen, Navigator& navigator) {
  std::vector<Vec2>& via = navigator.via;
  if (via.size() > 1 && distance(seen.self.position(), via.front()) < 3 + seen.self.speed()) {
    via.erase(via.begin());
  }
  if (via.empty()) return drive_toward(seen, seen.self.position(), 0);
  return navigate(seen, navigator, {.position = via.front(), .stop = via.size() == 1});
}

}  // namespace wreckon::ai
