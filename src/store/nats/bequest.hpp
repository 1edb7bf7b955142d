#pragma once

#include "nats/fleet.hpp"
#include "records.hpp"

// How matches are left to other nodes, and which node takes each.
namespace wreckon::store::nats {

/// Every node works out the same heir, and a change of nodes moves few matches to another.
std::string heir_of(const std::string& match, const std::vector<Beat>& live);

/// Those of a node's matches that are beyond its share, and whose heirs hold less than theirs.
std::vector<std::string> excess_of(const std::vector<std::string>& matches, const std::string& node,
                                   std::vector<Beat> live);

/// Leaves matches to the fleet at their next tenure, in the sealed log of a node that never ran. So
/// they are taken over as a dead node's are. It may be repeated.
void bequeath(Fleet& fleet, MatchRecords matches);

}  // namespace wreckon::store::nats
