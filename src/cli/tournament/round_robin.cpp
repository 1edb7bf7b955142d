#include <algorithm>
#include <numeric>

#include "results.hpp"

namespace wreckon::cli::tournament {

std::vector<Row> play_round_robin(Referee& referee, std::span<const Entrant> entrants, int matches,
                                  std::uint64_t seed) {
  const std::size_t count = entrants.size();
  std::vector<Pairing> pairings;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = a + 1; b < count; ++b) {
      // No two pairings share a seed, so that an entrant's matches are independent.
      pairings.push_back({&entrants[a], &entrants[b], matches, seed});
      seed += (matches + 1) / 2;
    }
  }
  const std::vector<Record> records = referee.play(pairings);

  std::vector matrix(count, std::vector<Record>(count));
  std::vector<Record> totals(count);
  for (std::size_t i = 0; i < pairings.size(); ++i) {
    const auto a = pairings[i].entrant - entrants.data();
    const auto b = pairings[i].opponent - entrants.data();
    totals[a] += matrix[a][b] = records[i];
    totals[b] += matrix[b][a] = records[i].reversed();
  }

  std::vector<std::size_t> ranking(count);
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, std::greater{},
                           [&](std::size_t i) { return totals[i].share(); });
  std::vector<Row> table;
  for (const std::size_t a : ranking) {
    Row& row = table.emplace_back(Row{.entrant = entrants[a], .total = totals[a]});
    for (const std::size_t b : ranking) row.against.push_back(matrix[a][b]);
  }
  return table;
}

}  // namespace wreckon::cli::tournament
