#pragma once

#include "commit.hpp"
#include "nats/content_shelf.hpp"
#include "nats/directory.hpp"
#include "nats/roster.hpp"
#include "nats/streams.hpp"

namespace wreckon::store::nats {

/// One node's view of its fleet, which all parts of its journal share.
struct Fleet {
  explicit Fleet(Options chosen)
      : options(std::move(chosen)),
        connection(options.nats),
        streams(connection, options.nats.fleet) {}

  /// For those who only read it.
  void require_existing() const {
    if (streams.logs.exists()) return;
    throw std::runtime_error("NATS has no fleet called \"" + options.nats.fleet + '"');
  }

  /// For messages between nodes, which are not stored.
  std::string subject(const std::string& name) const { return options.nats.fleet + '.' + name; }

  const Options options;
  Connection connection;
  const Streams streams;
  Directory directory{streams.directory};
  ContentShelf content{streams.content};
  Roster roster;
};

using PlaceBid = std::function<void(Bid)>;

// Keys in the archive stream, each of which has pieces under it.
inline std::string closed_key(const std::string& match) { return "closed." + match; }
inline std::string history_key(const std::string& match) { return "history." + match; }
/// The same key always has the same bytes, even if a frozen owner writes it late.
inline std::string chapter_key(const Chapter& chapter) {
  return history_key(chapter.match) + '.' + std::to_string(chapter.first) + '.' +
         std::to_string(chapter.items.size());
}

}  // namespace wreckon::store::nats
