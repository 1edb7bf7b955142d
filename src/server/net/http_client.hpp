#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace wreckon::server::net {

struct HttpPost {
  std::string url;
  std::vector<std::string> fields;  ///< each as "Name: value"
  std::string body;                 ///< JSON
};

struct HttpReply {
  int status = 0;  ///< 0 if there was no whole answer
  std::string body;
  std::string error;         ///< why not
  bool is_not_http = false;  ///< the peer was reached, and spoke something else
};

/// Makes requests and waits for their answers, on the caller's thread. It keeps its connections
/// open between calls, follows no redirect and uses no proxy.
class HttpClient {
 public:
  struct Options {
    std::filesystem::path trusted;         ///< a certificate, beside the system's authorities
    std::chrono::milliseconds time_out{};  ///< for each request; 0 for none
    bool keeps_bodies = true;
  };

  explicit HttpClient(Options options);
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  /// Sends them all at once.
  std::vector<HttpReply> post(std::span<const HttpPost> posts);
  /// From any thread. It cuts short this call of `post` and all later ones.
  void cancel();

 private:
  Options options_;
  void* multi_;  ///< libcurl's
  std::atomic<bool> is_cancelled_ = false;
};

bool is_http_url(const std::string& url);

}  // namespace wreckon::server::net
