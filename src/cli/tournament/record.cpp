#include "record.hpp"

#include <algorithm>

#include "wreckon/core/geometry.hpp"

namespace wreckon::cli::tournament {

Interval Record::interval() const {
  constexpr double z = 1.959964;
  const double n = matches();
  const double centre = (n * share() + square(z) / 2) / (n + square(z));
  const double half = z * std::sqrt(n * share() * (1 - share()) + square(z) / 4) / (n + square(z));
  return {std::max(0.0, centre - half), std::min(1.0, centre + half)};
}

Record& Record::operator+=(const Record& more) {
  wins += more.wins;
  draws += more.draws;
  losses += more.losses;
  for (const auto& [reason, count] : more.forfeits) forfeits[reason] += count;
  for (const auto& [reason, count] : more.opponents_forfeits) opponents_forfeits[reason] += count;
  return *this;
}

}  // namespace wreckon::cli::tournament
