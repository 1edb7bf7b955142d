// PLACEHOLDER
#include "trails.hpp"

namespace wreckon::game {

std::optional<std::string> Trails::objection_to(const content::Map&) { return "not built yet"; }
Setup Trails::complete(const content::Map&, Setup setup) { return setup; }
Trails Trails::open(const Table&) { return {}; }
sim::Move Trails::drive(const ai::Situation&, ai::Navigator&) { return {}; }
void Trails::settle(const Table&, sim::Outcome&) {}
void Trails::adopt(const Table&) {}
Standing Trails::standing(CarId) const { return {}; }
Progress Trails::progress() const { return {}; }
std::optional<Result> Trails::verdict(const Table&, bool) const { return {}; }

}  // namespace wreckon::game
