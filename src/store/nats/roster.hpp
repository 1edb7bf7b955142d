#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "worker.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::store::nats {

inline constexpr auto beat_interval = std::chrono::milliseconds(250);
/// A node that is silent for this long may be dead, so no client or match is sent to it.
inline constexpr auto doubtful_after = 3 * beat_interval;
/// A wrong guess costs players a reconnection and nothing else: safety rests on the seal.
inline constexpr auto dead_after = std::chrono::seconds(2);

/// What each node tells all the others, several times a second.
struct Beat {
  std::string node;
  std::string mailbox;  ///< lasts as long as the process, while a sealed node takes a new name
  Address address;
  std::size_t matches = 0;
  bool is_leaving = false;
};
BOOST_DESCRIBE_STRUCT(Beat, (), (node, mailbox, address, matches, is_leaving))

/// Which nodes this one hears. Any thread may use it.
class Roster {
 public:
  Roster();

  Beat self() const;
  void set_address(Address address);
  /// Takes a new name, and returns it.
  std::string start_afresh();
  void begin_leaving();

  /// Returns whether the node is news.
  bool hear(Beat beat);

  /// False while this node does not hear even itself, since the fault may then be its own.
  bool has_been_silent(const std::string& node, Clock::duration time) const;
  /// The nodes that can take matches, by name.
  std::vector<Beat> live() const;
  /// The least loaded live node, counted as having one more match. Nothing means this node.
  std::optional<Beat> take_lightest();

 private:
  struct Heard {
    Beat beat;
    Clock::time_point at;
  };
  bool is_live(const Heard& heard) const;

  mutable std::mutex mutex_;
  Beat self_;
  std::map<std::string, Heard> heard_;  ///< by mailbox
  Clock::time_point hearing_since_;
};

}  // namespace wreckon::store::nats
