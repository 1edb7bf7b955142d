#include "net/http.hpp"

#include <fmt/chrono.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/beast/http.hpp>
#include <sstream>

#include "net/framing.hpp"

namespace wreckon::server::net {

namespace http = boost::beast::http;

namespace {

constexpr unsigned http_1_1 = 11;

/// A target may be a whole URL.
std::string path_of(std::string_view target) {
  target = target.substr(0, target.find('?'));
  const std::size_t host = target.find("://");
  if (target.starts_with('/') || host == std::string_view::npos) return std::string(target);
  const std::size_t path = target.find('/', host + 3);
  return path == std::string_view::npos ? "/" : std::string(target.substr(path));
}

class HttpFraming final : public Framing {
 public:
  HttpFraming(std::size_t most_body_bytes, std::string& output) : output_(output) {
    // Browsers send every cookie of the host, whichever port set it.
    constexpr std::uint32_t most_header_bytes = 32 << 10;
    parser_.header_limit(most_header_bytes);
    parser_.body_limit(most_body_bytes);
  }

  void receive(std::string_view bytes) override {
    if (!parser_.is_done()) input_.append(bytes);
  }

  Incoming next() override {
    while (!parser_.is_done() && !input_.empty()) {
      const bool had_header = parser_.is_header_done();
      boost::system::error_code error;
      input_.erase(0, parser_.put(boost::asio::buffer(input_), error));
      if (error == http::error::need_more) break;
      if (error) return refuse(status_for(error), error.message());
      if (!had_header && !accept_header()) return Ended{};
      if (parser_.is_done()) return request();
    }
    return NeedsMoreBytes{};
  }

  void send(std::string_view /*head*/, std::string_view /*tail*/) override {}

  void respond(const HttpResponse& answer) override {
    http::response<http::string_body> response(http::int_to_status(answer.status), http_1_1);
    response.set(http::field::date,
                 fmt::format("{:%a, %d %b %Y %T} GMT", fmt::gmtime(std::time(nullptr))));
    response.set(http::field::content_type, answer.content_type);
    for (const auto& [name, value] : answer.fields) response.set(name, value);
    response.keep_alive(false);
    response.body() = answer.body;
    response.prepare_payload();
    parser_.get().method() == http::verb::head ? write(response.base()) : write(response);
  }

 private:
  static int status_for(boost::system::error_code error) {
    if (error == http::error::body_limit) return 413;
    return error == http::error::header_limit ? 431 : 400;
  }

  Ended refuse(int status, const std::string& why) {
    respond({status, why + '\n'});
    return {};
  }

  bool accept_header() {
    const auto& header = parser_.get();
    if (header.version() < http_1_1) return true;
    if (header.count(http::field::host) != 1) {
      refuse(400, "a request needs one Host");
      return false;
    }
    if (boost::beast::iequals(header[http::field::expect], "100-continue") && !parser_.is_done()) {
      write(http::response<http::empty_body>(http::status::continue_, http_1_1));
    }
    return true;
  }

  template <class Message>
  void write(const Message& message) {
    std::ostringstream text;
    text << message;
    output_ += text.view();
  }

  HttpRequest request() {
    const auto& parsed = parser_.get();
    HttpRequest request{std::string(parsed.method_string()), path_of(parsed.target())};
    for (const auto& field : parsed) {
      const auto [entry, is_first] = request.fields.emplace(
          boost::to_lower_copy(std::string(field.name_string())), field.value());
      if (!is_first) entry->second.append(", ").append(field.value());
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

}  // namespace wreckon::server::net
