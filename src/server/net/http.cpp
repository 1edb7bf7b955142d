#include "net/http.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "net/framing.hpp"

namespace wreckon::server::net {

namespace http = boost::beast::http;

namespace {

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
  std::string text = "HTTP/1.1 " + std::to_string(response.status) + ' ' +
                     std::string(http::obsolete_reason(http::int_to_status(response.status))) +
                     "\r\nContent-Type: " + response.content_type + "\r\n";
  for (const auto& [name, value] : response.fields) {
    text.append(name).append(": ").append(value) += "\r\n";
  }
  text +=
      "Content-Length: " + std::to_string(response.body.size()) + "\r\nConnection: close\r\n\r\n";
  return with_body ? text + response.body : text;
}

}  // namespace wreckon::server::net
