#include "wreckon/server/replay.hpp"

#include <algorithm>
#include <ostream>

#include "content/stored_content.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"
#include "wreckon/protocol/messages.hpp"
#include "wreckon/protocol/recorder.hpp"
#include "wreckon/store/fingerprint.hpp"

namespace wreckon::server {

std::vector<MatchSketch> Replays::list() {
  std::vector<MatchSketch> sketches;
  archive_->for_each_match(
      [&](const store::StoredMatch& stored) { sketches.push_back(sketch(stored)); });
  std::ranges::sort(sketches, {},
                    [](const MatchSketch& item) { return std::tie(item.created_s, item.match); });
  return sketches;
}

bool Replays::write_recording(const std::string& match, std::ostream& out) {
  bool has_opened = false;
  const bool is_whole = archive_->read_history(match, [&](const std::string& bytes) {
    const auto entry = decode<HistoryEntry>(bytes);
    if (entry.opening) out << protocol::recording_preamble(*atlas_of(entry.opening->content));
    if (entry.played && entry.played->new_content) {
      out << protocol::write_map(*atlas_of(*entry.played->new_content)) << '\n';
    }
    out << entry.messages;
    has_opened = true;
  });
  if (!has_opened) throw std::runtime_error("match " + match + " has not begun");
  return is_whole;
}

Verification Replays::verify(const std::string& match) {
  Verification verification;
  std::optional<game::Match> again;
  verification.is_whole = archive_->read_history(match, [&](const std::string& bytes) {
    if (verification.first_difference) return;
    auto entry = decode<HistoryEntry>(bytes);
    if (entry.opening) {
      again = game::Match::restore(atlas_of(entry.opening->content), entry.opening->state);
    }
    if (!entry.played) return;
    PlayedTurn& played = *entry.played;
    const bool can_play = again && again->phase() == game::Phase::running;
    if (can_play) {
      again->advance(
          {std::move(played.orders), played.new_content ? atlas_of(*played.new_content) : nullptr});
    }
    if (can_play && store::fingerprint(again->save()) == played.fingerprint) {
      ++verification.turns;
    } else {
      verification.first_difference = played.turn;
      verification.other_build.reset();
    }
    if (played.build != this_build()) verification.other_build = played.build;
  });
  return verification;
}

MatchSketch Replays::sketch(const store::StoredMatch& stored) {
  MatchSketch sketch{stored.id, stored.created_s, stored.set_aside ? "set_aside" : "closed"};
  try {
    const auto saved = decode<SavedMatch>(stored.state);
    sketch.map = saved.content.map_name;
    sketch.hash = digest(saved.state);
    for (const SeatHolder& seat : saved.seats) {
      if (!seat.player.empty()) sketch.players.push_back(seat.name);
    }
    const auto match = game::Match::restore(atlas_of(saved.content), saved.state);
    sketch.mode = name_of(*match.setup().mode);
    sketch.turns = match.turn() - 1;
    sketch.result = match.result();
    if (!stored.set_aside && (stored.open || match.result())) {
      sketch.status = name_of(match.phase());
    }
  } catch (const std::runtime_error& error) {
    sketch.error = error.what();
  }
  return sketch;
}

const nav::AtlasPtr& Replays::atlas_of(const ContentVersions& versions) {
  nav::AtlasPtr& atlas = atlases_[key_of(versions)];
  if (!atlas) {
    atlas = read_atlas(versions, [&](const std::string& hash) { return archive_->content(hash); });
  }
  return atlas;
}

}  // namespace wreckon::server
