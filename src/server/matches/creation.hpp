#pragma once

#include <functional>
#include <memory>
#include <string>

#include "services.hpp"

namespace wreckon::server {

/// What the server settles for a match that it makes for several players at once.
struct Arrangement {
  std::vector<SeatHolder> holders;  ///< of the first seats
  std::string invitation;           ///< makes it private
  std::string quick_play;
  std::optional<int> start_after_ms;
};

/// A match on its way from a request to the journal.
class Draft : public std::enable_shared_from_this<Draft> {
 public:
  /// Makes every check that needs no match, and holds room for one. Throws a Refusal.
  Draft(Services& services, std::string id, std::string creator, const Owner& owner,
        protocol::request::Create wish, Arrangement arrangement = {});

  const std::string& id() const { return id_; }
  const std::string& invitation() const { return header_.invitation; }

  /// The same check, given the owner's matches on every node. Throws a Refusal.
  void require_room_in_fleet(const std::vector<Row>& rows) const;
  /// It may be slow, and may run on any thread. Throws a Refusal.
  void build();
  /// `stored` runs on the loader, once the match can be found.
  void store(const std::function<void(store::Creation)>& stored);

 private:
  Services& services_;
  std::string id_;
  protocol::request::Create wish_;
  std::vector<SeatHolder> holders_;
  nav::AtlasPtr atlas_;
  Header header_;
  std::uint64_t seed_;
  std::optional<Charge> reservation_;
  Usage held_here_;  ///< by its owner, with this one
  store::Checkpoint first_;
};

/// Only the backend may ask for that.
bool reserves_seats(const game::Setup& setup);
/// Throws a Refusal if the library has no good version of it.
nav::AtlasPtr atlas_named(const Services& services, const std::string& name);
std::vector<protocol::MapSummary> map_summaries(const Services& services);
std::vector<protocol::ModeSummary> mode_summaries(const Services& services);

}  // namespace wreckon::server
