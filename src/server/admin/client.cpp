#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <nlohmann/json.hpp>

#include "admin/address.hpp"
#include "wreckon/core/address.hpp"
#include "wreckon/server/admin.hpp"

namespace wreckon::server {
namespace admin_client {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Request = http::request<http::string_body>;
using Response = http::response<http::string_body>;

template <class Stream>
Response converse(Stream& stream, const Request& request) {
  http::write(stream, request);
  boost::beast::flat_buffer received;
  http::response_parser<http::string_body> parser;
  parser.body_limit(std::numeric_limits<std::uint64_t>::max());
  http::read(stream, received, parser);
  return parser.release();
}

Response send(const AdminAccess& access, const Request& request) {
  const AdminAddress address(access.address);
  const auto [host, port] = split_address(address.host_and_port);
  asio::io_context io;
  asio::ip::tcp::socket socket(io);
  asio::connect(socket, asio::ip::tcp::resolver(io).resolve(host, std::to_string(port)));
  if (!address.is_tls) return converse(socket, request);

  asio::ssl::context trust(asio::ssl::context::tls_client);
  trust.set_default_verify_paths();
  if (!access.trusted.empty()) trust.load_verify_file(access.trusted);
  // So that the server's own certificate may be what is trusted, whoever signed it.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(trust.native_handle()), X509_V_FLAG_PARTIAL_CHAIN);
  asio::ssl::stream<asio::ip::tcp::socket&> tls(socket, trust);
  tls.set_verify_mode(asio::ssl::verify_peer);
  tls.set_verify_callback(asio::ssl::host_name_verification(host));
  SSL_set_tlsext_host_name(tls.native_handle(), host.c_str());
  tls.handshake(asio::ssl::stream_base::client);
  return converse(tls, request);
}

}  // namespace admin_client

std::string call_admin(const AdminAccess& access, const std::string& action,
                       const std::map<std::string, std::string>& arguments) {
  constexpr int http_1_1 = 11;
  admin_client::Request request(admin_client::http::verb::post, '/' + action, http_1_1);
  request.set("Host", AdminAddress(access.address).host_and_port);
  request.set("Authorization", "Bearer " + access.key);
  request.body() =
      nlohmann::json(arguments).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  request.prepare_payload();

  const std::string stranger = access.address + " is not a server's --admin address";
  admin_client::Response response;
  try {
    response = admin_client::send(access, request);
  } catch (const boost::system::system_error& error) {
    if (error.code().category() == make_error_code(admin_client::http::error{}).category()) {
      throw std::runtime_error(stranger + ", or needs https:// before it");
    }
    throw std::runtime_error("cannot reach " + access.address + ": " + error.code().message());
  }
  if (response.result_int() == 200) return response.body();
  const auto body = nlohmann::json::parse(response.body(), nullptr, false);
  throw std::runtime_error(body.contains("error") ? body["error"].get<std::string>() : stranger);
}

}  // namespace wreckon::server
