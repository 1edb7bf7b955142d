#pragma once

#include <memory>

#include "process/services.hpp"
#include "wreckon/content/problem.hpp"

namespace wreckon::server {

class Room;

/// Opens the folder of maps, and from then on passes its changes to the matches that they concern.
std::unique_ptr<Library> watch_maps(Services& services);

/// On the room's thread: offers it the library's version of its map.
void offer_map(Worker& worker, Room& room, const nav::AtlasPtr& latest);

/// The first few, a line each, without the server's folders.
std::string problems_for_clients(const std::vector<content::Problem>& problems);

}  // namespace wreckon::server
