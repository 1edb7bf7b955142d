#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/map_file.hpp"
#include "wreckon/nav/atlas.hpp"

namespace wreckon::cli::check {

/// The code of a problem that keeps a file from loading. With any other, it loads but plays badly.
inline constexpr std::string_view invalid = "invalid";

struct Finding {
  std::string_view code;
  content::Problem problem;
  std::optional<Vec2> at;
};

/// A road that leaves a race's course and joins it again.
struct Branch {
  std::vector<std::string> paths;
  Vec2 from;
  Vec2 to;
  bool blocked = false;
  /// The quickest lap by it, less the quickest without it. Absent if either is blocked.
  std::optional<double> seconds;
};

/// One map under inspection, and what has been found in it.
struct Inspection {
  nav::AtlasPtr atlas;
  const content::Chassis& car;  ///< what the map must be fit for
  content::JsonField root;
  content::Origins origins;
  std::vector<Finding> findings;
  std::vector<Branch> branches;

  const content::Map& map() const { return atlas->map(); }

  /// Checks may stop looking once this is true.
  bool full() const { return findings.size() >= content::JsonReader::most_problems; }
  /// Adds the position to the message.
  void report(std::string_view code, const content::JsonField& where, Vec2 at,
              std::string_view message);
  /// Whether a finding with this code lies within `radius_m`.
  bool reported_near(std::string_view code, Vec2 at, double radius_m) const;

  /// The waypoint of this path that is nearest to `point`, as it was written.
  content::JsonField waypoint_near(std::size_t path, Vec2 point) const;
  /// The same for any path, or the whole map if it has none.
  content::JsonField waypoint_near(Vec2 point) const;
};

// Each looks for one kind of mistake.
void find_paths_through_obstacles(Inspection& inspection);
void find_narrow_roads(Inspection& inspection);
void find_narrow_gaps(Inspection& inspection);
void find_crossed_outlines(Inspection& inspection);
void find_tight_corners(Inspection& inspection);
void find_unconnected_roads(Inspection& inspection);
void find_open_loops(Inspection& inspection);
void find_blocked_spawns(Inspection& inspection);
void find_odd_headings(Inspection& inspection);
void find_blocked_stops(Inspection& inspection);
void find_blocked_zones(Inspection& inspection);
void find_unknown_tyres(Inspection& inspection);
void find_cut_off_spawns(Inspection& inspection);
void find_ignored_keys(Inspection& inspection);
void find_no_way_round(Inspection& inspection);
void find_odd_checkpoints(Inspection& inspection);
void find_unfair_grid(Inspection& inspection);

void list_branches(Inspection& inspection);

/// For a scripted mode, gives the atlas its script, and starts a match.
void find_unusable_script(Inspection& inspection, const std::filesystem::path& map_file);
/// Sends AI cars round, and reports where they crash or stall.
void test_drive(Inspection& inspection);

}  // namespace wreckon::cli::check
