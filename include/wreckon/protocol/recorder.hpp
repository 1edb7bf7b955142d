#pragma once

#include <iosfwd>
#include <string>

#include "wreckon/protocol/broadcaster.hpp"

namespace wreckon::protocol {

/// A recording's first line, the map, has this as its `format`.
inline constexpr int recording_format = 1;

/// The lines that open a recording, each with its line break: the map, then the catalogue. A
/// spectator's snapshot and pushes follow, with `write_map` before any turn that changes the map.
std::string recording_preamble(const nav::Atlas& atlas);

/// Writes what a spectator would receive, a message to a line.
class Recorder {
 public:
  /// Writes the preamble and a snapshot. `out` must outlive the recorder.
  Recorder(std::ostream& out, const game::Match& match, std::string_view match_id = "recording",
           std::span<const Occupant> occupants = {});

  /// Call after each `Match::advance`, with what it returned.
  void turn(const game::Match& match, const sim::Outcome& outcome,
            std::span<const Occupant> occupants = {});
  /// Call after any other change.
  void update(const game::Match& match, std::span<const Occupant> occupants = {});

 private:
  void write(const game::Match& match, const Push& push);

  std::ostream* out_;
  Broadcaster broadcaster_;
  std::string map_version_;
};

}  // namespace wreckon::protocol
