#pragma once

#include "net/connection.hpp"
#include "services.hpp"

namespace wreckon::server {

/// Answers one HTTP request on the `--admin` address: metrics, health, or an operator's action.
/// With no certificate, it is plain HTTP.
std::shared_ptr<net::Connection> accept_admin(Services& services, net::Loop& loop,
                                              net::Descriptor descriptor,
                                              const net::Certificate* certificate);

}  // namespace wreckon::server
