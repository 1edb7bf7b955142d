#pragma once

#include <iosfwd>
#include <map>

#include "wreckon/server/records.hpp"
#include "wreckon/store/archive.hpp"

namespace wreckon::server {

struct MatchSketch {
  std::string match;
  std::int64_t created_s = 0;  ///< Unix time
  /// The phase of a match that a server holds or that finished; else "closed" or "set_aside".
  std::string status;
  std::string map;
  std::string mode;
  int turns = 0;  ///< played
  std::vector<std::string> players;
  std::optional<game::Result> result;
  std::string hash;   ///< of the last state; with this build, the same as `simulate` gives
  std::string error;  ///< why no more is known
};

struct Verification {
  int turns = 0;  ///< that came out the same
  std::optional<int> first_difference;
  /// The build that played the differing turn, or else any turn, if it is not this one.
  std::optional<std::string> other_build;
  bool is_whole = true;  ///< the history was not cut short
};

/// The matches in a journal. Everything throws std::runtime_error.
class Replays {
 public:
  explicit Replays(const store::Options& options) : archive_(store::open_archive(options)) {}

  /// Oldest first.
  std::vector<MatchSketch> list();
  /// Writes what a spectator received. Nothing is simulated. Returns false if the history was cut
  /// short by the limit on disk space.
  bool write_recording(const std::string& match, std::ostream& out);
  /// Plays the match again from its orders.
  Verification verify(const std::string& match);

 private:
  MatchSketch sketch(const store::StoredMatch& stored);
  const nav::AtlasPtr& atlas_of(const ContentVersions& versions);

  std::unique_ptr<store::Archive> archive_;
  std::map<std::string, nav::AtlasPtr> atlases_;
};

}  // namespace wreckon::server
