// PLACEHOLDER
#include "wilderness.hpp"

namespace wreckon::game {

std::optional<std::string> Wilderness::objection_to(const content::Map&) { return "not built yet"; }
Setup Wilderness::complete(const content::Map&, Setup setup) { return setup; }
Wilderness Wilderness::open(const Table&) { return {}; }
sim::Move Wilderness::drive(const ai::Situation&, ai::Navigator&) { return {}; }
void Wilderness::settle(const Table&, sim::Outcome&) {}
void Wilderness::adopt(const Table&) {}
Standing Wilderness::standing(CarId) const { return {}; }
Progress Wilderness::progress() const { return {}; }
std::optional<Result> Wilderness::verdict(const Table&, bool) const { return {}; }

}  // namespace wreckon::game
