#include "admin/port.hpp"

#include <boost/algorithm/string.hpp>

#include "admin/actions.hpp"
#include "matches/secrets.hpp"
#include "status/log.hpp"

namespace wreckon::server {
namespace {

constexpr std::size_t most_admin_body_bytes = 1 << 20;  // for entries of the most cars
constexpr auto longest_action = std::chrono::hours(1);  // a backup of a large journal

std::string bearer_token(const net::HttpRequest& request) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string field = request.field("authorization");
  return boost::istarts_with(field, scheme) ? boost::trim_left_copy(field.substr(scheme.size()))
                                            : "";
}

class AdminCall final : public net::Connection {
 public:
  AdminCall(Services& services, net::Loop& loop, net::Descriptor descriptor,
            const net::Certificate* certificate)
      : Connection(loop, descriptor, {true, certificate, most_admin_body_bytes}),
        services_(services),
        loop_(loop),
        time_out_(loop.make_timer([this] { close(); })) {
    time_out_->set(loop.now() + std::chrono::milliseconds(services.settings.time_outs.hello_ms));
  }

 private:
  void wake() override {
    loop_.post([this, self = shared_from_this()] { step(); });
  }
  bool takes_messages() const override { return !is_acting_; }
  void on_closed() override { time_out_.reset(); }

  void on_http_request(const net::HttpRequest& request) override {
    if (is_admin_action(request.path)) return act(request);
    auto page = answer_health_check(request.path, services_.health);
    if (request.path == "/metrics") {
      const Census census{services_.connections.total(), services_.directory.counts(),
                          services_.health.is_ready()};
      page = {200, services_.metrics.report(census), "text/plain; version=0.0.4"};
    }
    respond(page ? *page : admin_failure(404, "there is no such action"));
  }

  void act(const net::HttpRequest& request) {
    const std::string& key = services_.settings.access.admin_key;
    if (key.empty())
      return respond(admin_failure(403, "the server was started without --admin-key"));
    if (!same_secret(bearer_token(request), key)) {
      log::warn("refused an operator's action that had the wrong key");
      return refuse(401, "that is not the server's admin key", {"WWW-Authenticate", "Bearer"});
    }
    if (request.method != "POST") return refuse(405, "use POST", {"Allow", "POST"});
    is_acting_ = true;
    time_out_->set(loop_.now() + longest_action);
    do_admin_action(services_, request.path, request.body,
                    [this, self = shared_from_this()](const net::HttpResponse& response) {
                      if (response.status != 200) {
                        log::warn("the operator's action failed: {}",
                                  boost::trim_copy(response.body));
                      }
                      loop_.post([this, self, response] { respond(response); });
                    });
  }

  void refuse(int status, const std::string& why, std::pair<std::string, std::string> field) {
    net::HttpResponse response = admin_failure(status, why);
    response.fields.insert(std::move(field));
    respond(response);
  }

  Services& services_;
  net::Loop& loop_;
  std::unique_ptr<net::Timer> time_out_;
  bool is_acting_ = false;
};

}  // namespace

std::shared_ptr<net::Connection> accept_admin(Services& services, net::Loop& loop,
                                              net::Descriptor descriptor,
                                              const net::Certificate* certificate) {
  auto call = std::make_shared<AdminCall>(services, loop, descriptor, certificate);
  call->start();
  return call;
}

}  // namespace wreckon::server
