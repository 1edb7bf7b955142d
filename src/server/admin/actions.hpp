#pragma once

#include "net/http.hpp"
#include "services.hpp"

namespace wreckon::server {

/// Called once, on any thread.
using AdminAnswer = std::function<void(net::HttpResponse)>;

bool is_admin_action(const std::string& path);
/// Does what an operator has asked, whose key has been checked. `body` has the arguments, as JSON.
void do_admin_action(Services& services, const std::string& path, const std::string& body,
                     const AdminAnswer& answer);

net::HttpResponse admin_failure(int status, const std::string& why);

}  // namespace wreckon::server
