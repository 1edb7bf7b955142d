// PLACEHOLDER
#include "race.hpp"

namespace wreckon::game {

std::optional<std::string> Race::objection_to(const content::Map&) { return "not built yet"; }
Setup Race::complete(const content::Map&, Setup setup) { return setup; }
Race Race::open(const Table&) { return {}; }
sim::Move Race::drive(const ai::Situation&, ai::Navigator&) { return {}; }
void Race::settle(const Table&, sim::Outcome&) {}
void Race::adopt(const Table&) {}
Standing Race::standing(CarId) const { return {}; }
Progress Race::progress() const { return {}; }
std::optional<Result> Race::verdict(const Table&, bool) const { return {}; }

}  // namespace wreckon::game
