#pragma once

#include <map>
#include <string>
#include <string_view>

namespace wreckon::server::net {

struct HttpRequest {
  std::string method;
  std::string path;                           ///< without the query
  std::map<std::string, std::string> fields;  ///< by name in lower case
  std::string body;
  std::string following;  ///< bytes that came after the request

  std::string field(const std::string& name) const {
    const auto found = fields.find(name);
    return found == fields.end() ? std::string() : found->second;
  }
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::map<std::string, std::string> fields;
};

/// The response as it is sent, on a connection that closes after it.
std::string serialise(const HttpResponse& response, bool with_body = true);

}  // namespace wreckon::server::net
