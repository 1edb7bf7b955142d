#include "wreckon/game/match.hpp"

#include <algorithm>

#include "state.hpp"
#include "wreckon/core/by_id.hpp"
#include "wreckon/script/script.hpp"

namespace wreckon::game {

const Setup& Match::setup() const { return state_->setup; }
std::uint64_t Match::seed() const { return state_->seed; }
const sim::Rules& Match::rules() const { return state_->rules; }
Phase Match::phase() const { return state_->phase; }
int Match::turn() const { return state_->turn; }
const sim::World& Match::world() const { return state_->world; }
std::span<const Seat> Match::seats() const { return state_->seats; }
const std::optional<Result>& Match::result() const { return state_->result; }

Progress Match::progress() const {
  return std::visit([](const auto& mode) { return mode.progress(); }, state_->mode);
}

Standing Match::standing(CarId car) const {
  return std::visit([car](const auto& mode) { return mode.standing(car); }, state_->mode);
}

const Tally& Match::tally(CarId car) const {
  return find_by_id(state_->records, car, &CarRecord::car)->tally;
}

std::span<const Vec2> Match::via(CarId car) const {
  const CarRecord* record = find_by_id(state_->records, car, &CarRecord::car);
  return record != nullptr ? std::span(record->navigator.via) : std::span<const Vec2>{};
}

std::span<const Wait> Match::waits(CarId car) const {
  const CarRecord* record = find_by_id(state_->records, car, &CarRecord::car);
  return record != nullptr ? std::span(record->route.wait) : std::span<const Wait>{};
}

std::string_view Match::objective() const {
  return atlas_->script() ? atlas_->script()->manifest().objective : mode().traits().objective;
}

std::vector<TeamId> Match::teams() const { return teams_in(world()); }

std::string Match::team_name(TeamId team) const { return team_name_in(state_->team_names, team); }

bool Match::takes_orders(CarId car) const {
  const sim::Car* found = world().find(car);
  return phase() != Phase::finished && found != nullptr && found->active();
}

bool Match::awaits(CarId car) const {
  if (!takes_orders(car)) return false;
  return via(car).empty() ||
         find_by_id(state_->records, car, &CarRecord::car)->route.needs_its_player();
}

std::optional<std::string> Match::objection_to(const nav::Atlas& atlas) const {
  return std::visit(
      [&]<class M>(const M& mode) {
        auto objection = M::objection_to(atlas);
        if constexpr (ObjectsToChanges<M>) {
          if (!objection) objection = mode.objection_to_change(atlas, setup());
        }
        return objection;
      },
      state_->mode);
}

std::optional<std::string> Match::fault_in_trial(const Inputs& inputs) const {
  if (!inputs.new_atlas || !inputs.new_atlas->script()) return std::nullopt;
  Match trial = *this;
  trial.advance(inputs);
  if (trial.phase() != Phase::running) return std::nullopt;
  trial.advance({});
  return trial.result() ? trial.result()->error : std::nullopt;
}

void Match::start(std::span<const std::size_t> empty_seats) {
  for (const std::size_t seat : empty_seats) state_->seats.at(seat).given_to_ai = true;
  state_->begin(*atlas_);
}

void Match::abandon(std::string reason, std::vector<CarId> winners) {
  // The rest follow in the order that the turn limit would give them now.
  const MatchContext context = state_->context(*atlas_);
  const Result at_limit =
      *std::visit([&](const auto& mode) { return mode.verdict(context, true); }, state_->mode);
  std::ranges::sort(winners);
  std::vector<CarId> places = winners;
  for (const CarId car : at_limit.places) {
    if (!std::ranges::binary_search(winners, car)) places.push_back(car);
  }
  state_->phase = Phase::finished;
  state_->result = Result{std::move(reason), std::move(winners), std::move(places)};
}

}  // namespace wreckon::game
