#include "wreckon/protocol/recorder.hpp"

#include <ostream>

#include "wreckon/protocol/messages.hpp"

namespace wreckon::protocol {

std::string recording_preamble(const nav::Atlas& atlas) {
  return write_map(atlas) + '\n' + write_catalogue(atlas.catalogue()) + '\n';
}

Recorder::Recorder(std::ostream& out, const game::Match& match, std::string_view match_id,
                   std::span<const Occupant> occupants)
    : out_(&out), broadcaster_(match, occupants), map_version_(match.atlas()->map().version) {
  out << recording_preamble(*match.atlas()) << broadcaster_.snapshot(spectator, {.match = match_id})
      << '\n';
}

void Recorder::turn(const game::Match& match, const sim::Outcome& outcome,
                    std::span<const Occupant> occupants) {
  write(match, broadcaster_.turn(match, outcome, {.occupants = occupants}).spectators);
}

void Recorder::update(const game::Match& match, std::span<const Occupant> occupants) {
  write(match, broadcaster_.update(match, {.occupants = occupants}).spectators);
}

void Recorder::write(const game::Match& match, const Push& push) {
  if (const content::Map& map = match.atlas()->map(); map.version != map_version_) {
    *out_ << write_map(*match.atlas()) << '\n';
    map_version_ = map.version;
  }
  if (push) *out_ << *push.head << push.tail << '\n';
}

}  // namespace wreckon::protocol
