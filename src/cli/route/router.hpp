#pragma once

#include <string>

#include "route/query.hpp"
#include "wreckon/content/map.hpp"
#include "wreckon/nav/fields.hpp"
#include "wreckon/nav/grid_search.hpp"
#include "wreckon/nav/trace.hpp"

namespace wreckon::cli::route {

struct Answer {
  nav::Verdict verdict = nav::Verdict::found;
  double length = 0;
  std::vector<Pose> poses;  ///< where no route is found, the best partial one
  int direction_changes = 0;
  bool in_cells = false;
  double cpu_us = 0;
};

/// Answers queries about one map.
class Router {
 public:
  /// With `in_cells`, grid queries count the map's cells.
  Router(const content::Map& map, bool in_cells);

  const nav::Fields& fields() const { return fields_; }
  /// `trace` is in metres, whatever the query counts in.
  Answer answer(const Query& query, nav::Trace* trace = nullptr);
  Vec2 in_metres(Vec2 position, const Answer& answer) const;

 private:
  Answer by_car(const Query& query, nav::Trace* trace) const;
  Answer by_metres(const Query& query, nav::Trace* trace) const;
  Answer by_cells(const Query& query, nav::Trace* trace);

  const content::Map& map_;
  nav::Fields fields_;
  std::optional<nav::GridSearch> cells_;
};

std::string json_of(const Answer& answer);
/// A sentence for people.
std::string summary_of(const Answer& answer);

}  // namespace wreckon::cli::route
