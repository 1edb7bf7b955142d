#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "net/http.hpp"
#include "status/health.hpp"
#include "wreckon/server/settings.hpp"

namespace wreckon::server {

/// What the `--http` port serves: the page, the health checks, and the way in for WebSockets. Safe
/// from any thread.
class Website {
 public:
  /// Reads the page's files once.
  Website(const std::filesystem::path& folder, const Access& access);

  /// For the pages of the fleet's other nodes, which stay open after their node has gone.
  void trust_page_of(const std::string& websocket_url);

  /// Nothing means that the request may become a WebSocket.
  std::optional<net::HttpResponse> answer(const net::HttpRequest& request,
                                          const Health& health) const;

 private:
  bool allows_origin(const net::HttpRequest& request) const;

  bool is_unguarded_;
  std::map<std::string, net::HttpResponse> files_;
  mutable std::mutex mutex_;
  std::set<std::string> origins_;
};

/// The answer to /healthz or /readyz, and nothing for any other path.
std::optional<net::HttpResponse> answer_health_check(const std::string& path, const Health& health);

}  // namespace wreckon::server
