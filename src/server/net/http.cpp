#include "net/http.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <iterator>

#include "net/address.hpp"
#include "net/framing.hpp"

namespace wreckon::server::net {

namespace http = boost::beast::http;

namespace {

std::string serialise_fields(const std::map<std::string, std::string>& fields,
                             std::size_t body_size) {
  std::string text;
  for (const auto& [name, value] : fields) text.append(name).append(": ").append(value) += "\r\n";
  return text + "Content-Length: " + std::to_string(body_size) + "\r\nConnection: close\r\n\r\n";
}

class HttpFraming final : public Framing {
 public:
  HttpFraming(std::size_t most_body_bytes, std::string& output) : output_(output) {
    // Browsers send every cookie of the host, whichever port set it.
    constexpr std::uint32_t most_header_bytes = 32 << 10;
    parser_.header_limit(most_header_bytes);
    parser_.body_limit(most_body_bytes);
    parser_.eager(true);
  }

  void receive(std::string_view bytes) override {
    if (!parser_.is_done()) input_.append(bytes);
  }

  Incoming next() override {
    if (parser_.is_done() || input_.empty()) return NeedsMoreBytes{};
    boost::system::error_code error;
    input_.erase(0, parser_.put(boost::asio::buffer(input_), error));
    if (error && error != http::error::need_more) {
      output_ += serialise({400, error.message() + "\n"});
      return Ended{};
    }
    if (!parser_.is_done()) return NeedsMoreBytes{};
    return request();
  }

  void send(std::string_view /*head*/, std::string_view /*tail*/) override {}

 private:
  HttpRequest request() {
    const auto& parsed = parser_.get();
    const std::string target(parsed.target());
    HttpRequest request{std::string(parsed.method_string()), target.substr(0, target.find('?'))};
    for (const auto& field : parsed) {
      request.fields.emplace(boost::to_lower_copy(std::string(field.name_string())),
                             std::string(field.value()));
    }
    request.body = parsed.body();
    request.following = std::move(input_);
    return request;
  }

  std::string& output_;
  std::string input_;
  http::request_parser<http::string_body> parser_;
};

}  // namespace

std::unique_ptr<Framing> make_http_framing(std::size_t most_body_bytes, std::string& output) {
  return std::make_unique<HttpFraming>(most_body_bytes, output);
}

std::string serialise(const HttpResponse& response, bool with_body) {
  return "HTTP/1.1 " + std::to_string(response.status) + ' ' +
         std::string(http::obsolete_reason(http::int_to_status(response.status))) +
         "\r\nContent-Type: " + response.content_type + "\r\n" +
         serialise_fields(response.fields, response.body.size()) + (with_body ? response.body : "");
}

HttpResponse call(const std::string& address, const HttpRequest& request,
                  std::chrono::seconds time_out) {
  const auto [host, port] = split_address(address);
  boost::asio::ip::tcp::iostream stream;
  stream.expires_after(time_out);
  stream.connect(host, std::to_string(port));
  if (!stream) {
    throw std::runtime_error("cannot reach " + address + ": " + stream.error().message());
  }
  stream << request.method << ' ' << request.path << " HTTP/1.1\r\nHost: " << address << "\r\n"
         << serialise_fields(request.fields, request.body.size()) << request.body << std::flush;
  const std::string received(std::istreambuf_iterator<char>(stream), {});

  http::response_parser<http::string_body> parser;
  parser.eager(true);
  parser.body_limit(received.size());
  boost::system::error_code error;
  parser.put(boost::asio::buffer(received), error);
  if (!parser.is_done()) throw std::runtime_error(address + " gave no HTTP response");
  return {static_cast<int>(parser.get().result_int()), parser.get().body()};
}

}  // namespace wreckon::server::net
