#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "formats/text.hpp"
#include "wreckon/content/json_reader.hpp"

namespace wreckon::content {
namespace {

/// Letters added, dropped, changed or swapped with a neighbour.
std::size_t typos_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view name, std::span<const std::string> names) {
  constexpr std::size_t longest_compared = 64;
  const std::string typed = lower_case(name.substr(0, longest_compared));
  const std::size_t most_typos = std::max<std::size_t>(1, typed.size() / 3);
  const std::string* best = nullptr;
  std::size_t fewest = most_typos + 1;
  for (const std::string& candidate : names) {
    const std::string known = lower_case(candidate.substr(0, longest_compared));
    std::size_t typos = typos_between(typed, known);
    // Such as "width_m" for "width", or "mass" for "mass_kg".
    if (typed.starts_with(known + '_') || known.starts_with(typed + '_')) {
      typos = std::min(typos, most_typos);
    }
    if (typos < fewest && typos < known.size() + (typed == known ? 1 : 0)) {
      fewest = typos;
      best = &candidate;
    }
  }
  return best != nullptr ? " (did you mean " + in_quotes(*best) + "?)" : "";
}

std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string> names) {
  constexpr std::size_t most_listed = 20;
  std::string text = fmt::format("unknown {} {}{}", what, in_quotes(name), suggestion(name, names));
  if (names.empty()) return text;
  return fmt::format("{}; choose from {}{}", text,
                     fmt::join(names.first(std::min(names.size(), most_listed)), ", "),
                     names.size() > most_listed ? ", ..." : "");
}

}  // namespace wreckon::content
