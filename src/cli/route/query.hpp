#pragma once

#include <optional>
#include <string_view>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/nav/route.hpp"

namespace wreckon::cli::route {

/// Of the body's centre.
struct End {
  Vec2 position;
  std::optional<double> heading;
};

struct Query {
  End from;
  End to;
  nav::CarShape car;
  double weight = 1;
  std::optional<int> budget;

  bool is_for_a_car() const { return from.heading.has_value(); }
};

/// What a query means where it does not say.
struct Defaults {
  const content::Catalogue& catalogue;
  nav::CarShape car;
  bool in_cells = false;  ///< grid queries count cells, not metres
};

/// Throws content::BadContent, whose problems name no file.
Query read_query(std::string_view json, const Defaults& defaults);

}  // namespace wreckon::cli::route
