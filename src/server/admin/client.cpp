#include <nlohmann/json.hpp>

#include "admin/address.hpp"
#include "net/http_client.hpp"
#include "wreckon/core/address.hpp"
#include "wreckon/server/admin.hpp"

namespace wreckon::server {

std::string call_admin(const AdminAccess& access, const std::string& action,
                       const std::string& arguments) {
  const AdminAddress address(access.address);
  split_address(address.host_and_port);  // throws if it is not HOST:PORT
  const net::HttpPost post{
      (address.is_tls ? "https://" : "http://") + address.host_and_port + '/' + action,
      {"Authorization: Bearer " + access.key},
      arguments};
  const net::HttpReply reply = net::HttpClient({access.trusted}).post({&post, 1}).front();
  if (reply.status == 200) return reply.body;

  const std::string stranger = access.address + " is not a server's --admin address";
  if (reply.is_not_http) throw std::runtime_error(stranger + ", or needs https:// before it");
  if (reply.status == 0) {
    throw std::runtime_error("cannot reach " + access.address + ": " + reply.error);
  }
  const auto body = nlohmann::json::parse(reply.body, nullptr, false);
  throw std::runtime_error(body.contains("error") ? body["error"].get<std::string>() : stranger);
}

}  // namespace wreckon::server
