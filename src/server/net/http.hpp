#pragma once

#include <map>
#include <string>

namespace wreckon::server::net {

struct HttpRequest {
  std::string method;
  std::string path;  ///< without the query
  /// By name in lower case. The values of a repeated field are joined by commas, in order.
  std::map<std::string, std::string> fields;
  std::string body;
  std::string following;  ///< bytes that came after the request

  std::string field(const std::string& name) const {
    const auto found = fields.find(name);
    return found == fields.end() ? std::string() : found->second;
  }
  /// Whether it is a GET or a HEAD.
  bool only_reads() const { return method == "GET" || method == "HEAD"; }
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::map<std::string, std::string> fields;
};

/// A 405 that names the methods to use instead.
inline HttpResponse wrong_method(const std::string& allowed) {
  return {.status = 405, .body = "use " + allowed + '\n', .fields = {{"Allow", allowed}}};
}

}  // namespace wreckon::server::net
