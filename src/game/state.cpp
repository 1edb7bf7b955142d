#include "state.hpp"

#include "migration.hpp"
#include "seats.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::game {

std::optional<std::string> State::objection_to(const content::Map& map,
                                               const content::Catalogue& catalogue) const {
  auto objection =
      std::visit([&](const auto& rules_of) { return rules_of.objection_to(map); }, mode);
  if (const Race* race = std::get_if<Race>(&mode); race != nullptr && !objection)
    return race->objection_to_change(map);
  if (objection || setup.mode != Mode::wilderness) return objection;
  return wild::objection_to_waves(map, catalogue, setup);
}

void State::sync_records() {
  if (std::ranges::equal(records, world.cars, {}, &CarRecord::car, &sim::Car::id)) return;
  std::erase_if(records,
                [&](const CarRecord& record) { return world.find(record.car) == nullptr; });
  // Ids only grow, so new cars are at the end.
  for (const sim::Car& car : std::span(world.cars).subspan(records.size())) {
    records.push_back({.car = car.id});
  }
}

const Seat* State::seat_of(CarId car) const {
  const Seat* const seat = seat_with(seats, car);
  return seat != nullptr && !seat->given_to_ai ? seat : nullptr;
}

Match::Match(nav::AtlasPtr atlas, State state)
    : atlas_(std::move(atlas)), state_(std::make_unique<State>(std::move(state))) {}
Match::Match(const Match& other) : Match(other.atlas_, *other.state_) {}
Match::Match(Match&& other) noexcept = default;
Match::~Match() = default;

Match& Match::operator=(Match other) noexcept {
  atlas_ = std::move(other.atlas_);
  state_ = std::move(other.state_);
  return *this;
}

Match Match::restore(nav::AtlasPtr atlas, std::string_view saved) {
  auto state = decode<State>(saved);
  migrate_hazards(atlas->catalogue(), saved, state.world);
  if (Race* race = std::get_if<Race>(&state.mode)) race->resume(state.table(*atlas));
  return {std::move(atlas), std::move(state)};
}

std::string Match::save() const { return encode(*state_); }
std::string Match::hash() const { return digest(save()); }

}  // namespace wreckon::game
