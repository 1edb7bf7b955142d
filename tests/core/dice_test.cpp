#include "wreckon/core/dice.hpp"

#include <array>
#include <set>

#include "support/catch.hpp"

namespace wreckon {

TEST_CASE("each seed, turn, car and purpose has dice of its own, and first rolls are even") {
  std::set<std::uint64_t> rolls;
  std::array<int, 4> quarters{};
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    for (int turn = 0; turn < 20; ++turn) {
      for (CarId car = 0; car < 10; ++car) {
        for (const char* purpose : {"shot", "tie"}) {
          rolls.insert(Dice(seed, turn, car, purpose).next());
          ++quarters.at(static_cast<std::size_t>(Dice(seed, turn, car, purpose).uniform() * 4));
        }
      }
    }
  }
  CHECK(rolls.size() == 4000);
  for (const int count : quarters) CHECK(count == Approx(1000).margin(100));
}

}  // namespace wreckon
