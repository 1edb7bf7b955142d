#include "process/listeners.hpp"

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>

#include "admin/address.hpp"
#include "admin/port.hpp"
#include "status/log.hpp"
#include "wreckon/core/address.hpp"

namespace wreckon::server {
namespace {

std::chrono::seconds dead_after(const Settings& settings) {
  return std::chrono::seconds(settings.time_outs.dead_ms / 1000);
}

/// The host as others would write it before a port.
std::string reachable_host(const std::string& address) {
  const std::string host = split_address(address).host;
  if (host == "0.0.0.0" || host == "::") {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), HOST_NAME_MAX);
    return name.data();
  }
  return host.find(':') == std::string::npos ? host : '[' + host + ']';
}

}  // namespace

void check_access(const Settings& settings) {
  const Access& access = settings.access;
  if (access.certificate.empty() != access.certificate_key.empty()) {
    throw std::runtime_error("--tls-cert and --tls-key go together");
  }
  if (!access.admin_key.empty() && access.admin_key == access.key) {
    throw std::runtime_error("--admin-key must differ from --key, which players know");
  }
  if ((access.listen_has_proxy_header || access.http_has_proxy_header) && access.proxies.empty()) {
    throw std::runtime_error("--proxy-protocol needs --trusted-proxy, to say who may use it");
  }
  for (const std::string& origin : access.origins) {
    if (origin == "*" || origin == "null" || origin.find("://") != std::string::npos) continue;
    throw std::runtime_error("--allow-origin needs a URL such as https://games.example, not \"" +
                             origin + '"');
  }
  const auto require_guard = [&](const std::string& address, const std::string& key,
                                 const char* option) {
    if (access.is_public || !key.empty() || net::is_loopback(address)) return;
    throw std::runtime_error(fmt::format(
        "{} is open to other machines: set {}, or --public to let anyone in", address, option));
  };
  require_guard(settings.listen, access.key, "--key");
  if (settings.http != "none") require_guard(settings.http, access.key, "--key");
  if (settings.admin.empty()) return;
  const AdminAddress admin(settings.admin);
  require_guard(admin.host_and_port, access.admin_key, "--admin-key");
  if (!admin.has_scheme && !access.admin_key.empty() && !net::is_loopback(admin.host_and_port)) {
    throw std::runtime_error(fmt::format(
        "other machines could read the admin key: write --admin https://{0}, or http://{0} on a "
        "network that you trust",
        admin.host_and_port));
  }
  if (admin.is_tls && access.certificate.empty()) {
    throw std::runtime_error("an https:// --admin needs --tls-cert and --tls-key");
  }
}

Listeners::Listeners(Node& node, net::AsioLoop& loop)
    : node_(node), services_(node.services()), loop_(loop) {
  const Settings& settings = services_.settings;
  const Access& access = settings.access;
  check_access(settings);
  if (!access.certificate.empty()) certificate_.emplace(access.certificate, access.certificate_key);
  listen(tcp_, settings.listen, false, access.listen_has_proxy_header);
  if (settings.http != "none") listen(http_, settings.http, true, access.http_has_proxy_header);
  if (!settings.admin.empty()) {
    const AdminAddress admin(settings.admin);
    admin_.emplace(
        loop, admin.host_and_port, dead_after(settings),
        [this, is_tls = admin.is_tls](net::Descriptor descriptor, const net::Peer& /*peer*/) {
          return admit_operator(descriptor, is_tls);
        });
  }
  advertised_ = work_out_address();
}

void Listeners::listen(std::optional<net::Listener>& listener, const std::string& address,
                       bool is_http, bool has_proxy_header) {
  const Settings& settings = services_.settings;
  const net::ConnectionOptions options{is_http, certificate_ ? &*certificate_ : nullptr,
                                       settings.limits.line_bytes, has_proxy_header};
  listener.emplace(loop_, address, dead_after(settings),
                   [this, options](net::Descriptor descriptor, const net::Peer& peer) {
                     return node_.accept(descriptor, peer, options);
                   });
}

bool Listeners::admit_operator(net::Descriptor descriptor, bool is_tls) {
  std::erase_if(admin_calls_, [](const auto& call) { return call.expired(); });
  if (admin_calls_.size() >= most_admin_calls) return false;
  admin_calls_.push_back(
      accept_admin(services_, loop_, descriptor, is_tls ? &*certificate_ : nullptr));
  return true;
}

store::Address Listeners::work_out_address() const {
  const Settings& settings = services_.settings;
  store::Address address{settings.advertise, settings.advertise_url};
  if (address.tcp.empty()) {
    address.tcp = fmt::format("{}:{}", reachable_host(settings.listen), tcp_->port());
  }
  const std::string host =
      reachable_host(settings.advertise.empty() && http_ ? settings.http : address.tcp);
  if (address.url.empty() && http_) {
    address.url = fmt::format("{}://{}:{}/ws", certificate_ ? "wss" : "ws", host, http_->port());
  }
  return address;
}

void Listeners::log_addresses() const {
  log::info("clients connect to {}{}", advertised_.tcp, certificate_ ? " with TLS" : "");
  if (advertised_.url.starts_with("ws")) {
    const std::string& url = advertised_.url;
    log::info("open http{}/ in a browser", url.substr(2, url.rfind("/ws") - 2));
  }
  if (admin_) {
    const AdminAddress admin(services_.settings.admin);
    log::info("metrics are at {}://{}:{}/metrics", admin.is_tls ? "https" : "http",
              reachable_host(admin.host_and_port), admin_->port());
  }
}

void Listeners::print_ports() const {
  std::string ports = fmt::format(R"({{"tcp":{})", tcp_->port());
  if (http_) ports += fmt::format(R"(,"http":{})", http_->port());
  if (admin_) ports += fmt::format(R"(,"admin":{})", admin_->port());
  std::puts((ports + '}').c_str());
  std::fflush(stdout);
}

void Listeners::reload_certificate() {
  if (!certificate_) return;
  try {
    certificate_->reload();
    log::info("the new certificate is in force");
  } catch (const std::runtime_error& error) {
    log::error("the old certificate stays in force: {}", error.what());
  }
}

void Listeners::close() {
  tcp_.reset();
  http_.reset();
  admin_.reset();
  for (const auto& call : std::exchange(admin_calls_, {})) {
    if (const auto open = call.lock()) open->abort();
  }
}

}  // namespace wreckon::server
