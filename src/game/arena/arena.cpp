// PLACEHOLDER
#include "arena.hpp"

namespace wreckon::game {

std::optional<std::string> Arena::objection_to(const content::Map&) { return "not built yet"; }
Setup Arena::complete(const content::Map&, Setup setup) { return setup; }
Arena Arena::open(const Table&) { return {}; }
sim::Move Arena::drive(const ai::Situation&, ai::Navigator&) { return {}; }
void Arena::settle(const Table&, sim::Outcome&) {}
void Arena::adopt(const Table&) {}
Standing Arena::standing(CarId) const { return {}; }
Progress Arena::progress() const { return {}; }
std::optional<Result> Arena::verdict(const Table&, bool) const { return {}; }

}  // namespace wreckon::game
