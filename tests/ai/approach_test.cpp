#include "steering/approach.hpp"

#include "support/catch.hpp"

namespace wreckon::ai::steering {

TEST_CASE("a car that is already on its line keeps to it, even if it rolls back") {
  const ReferenceLine way({{.position = {0, 0}, .grip = 9}, {.position = {10, 0}, .grip = 9}},
                          {1, 0});
  const Approach approach({.name = "follow", .line = &way}, 0, {1, 0});
  CHECK(approach.at(-0.1) == std::pair(0.0, 0.0));
}

}  // namespace wreckon::ai::steering
