#include "state.hpp"

#include "migration.hpp"
#include "seats.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::game {

std::optional<std::string> State::begin(const nav::Atlas& atlas) {
  phase = Phase::running;
  std::optional<std::string> fault;
  std::visit(
      [&]<class M>(M& rules_of) {
        if constexpr (Begins<M>) fault = rules_of.begin(context(atlas));
      },
      mode);
  sync_records();
  return fault;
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
  std::visit(
      [&]<class M>(M& mode) {
        if constexpr (Resumes<M>) mode.resume(state.context(*atlas));
      },
      state.mode);
  return {std::move(atlas), std::move(state)};
}

std::string Match::save() const { return encode(*state_); }
std::string Match::hash() const { return digest(save()); }

}  // namespace wreckon::game
