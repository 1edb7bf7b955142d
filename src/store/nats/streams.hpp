#pragma once

#include "nats/stream.hpp"

namespace wreckon::store::nats {

/// All that a fleet keeps on NATS.
struct Streams {
  /// Throws if the fleet's name cannot be part of a subject.
  Streams(Connection& connection, const std::string& fleet);
  /// Waits a while for a cluster that is still choosing its leaders.
  void establish(const Options& options) const;

  Stream logs;
  Stream directory;
  Stream archive;
  Stream content;
  Stream tokens;
};

/// Whether `name` has only letters, digits, '-' and '_', and so can be part of a subject.
bool is_plain_name(std::string_view name);

}  // namespace wreckon::store::nats
