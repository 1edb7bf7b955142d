#include "sessions/website.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <fstream>
#include <iterator>

namespace wreckon::server {
namespace {

/// "https://Example.com:443/play" gives "https://example.com", as a browser would write it.
std::string origin_of(const std::string& url) {
  std::string origin = boost::to_lower_copy(url.substr(0, url.find('/', url.find("//") + 2)));
  const std::string_view default_port = origin.starts_with("https:") ? ":443" : ":80";
  if (origin.ends_with(default_port)) origin.resize(origin.size() - default_port.size());
  return origin;
}

/// True of names that no other site's DNS can point at this machine.
bool is_literal_host(const std::string& host) {
  const std::string name = host.substr(0, host.find(':'));
  return name == "localhost" || host.starts_with('[') ||
         name.find_first_not_of("0123456789.") == std::string::npos;
}

}  // namespace

std::optional<net::HttpResponse> answer_health_check(const std::string& path,
                                                     const Health& health) {
  if (path == "/healthz") return net::HttpResponse{200, "alive\n"};
  if (path != "/readyz") return std::nullopt;
  if (health.is_ready()) return net::HttpResponse{200, "ready\n"};
  return net::HttpResponse{503, health.trouble() + '\n'};
}

Website::Website(const std::filesystem::path& folder, const Access& access)
    : is_unguarded_(access.key.empty() && !access.is_public) {
  const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                 {".js", "text/javascript; charset=utf-8"},
                                                 {".css", "text/css; charset=utf-8"},
                                                 {".svg", "image/svg+xml"}};
  const std::map<std::string, std::string> fields{
      {"Cache-Control", "no-cache"},
      {"X-Content-Type-Options", "nosniff"},
      {"Content-Security-Policy",
       "default-src 'self'; connect-src 'self' ws: wss:; img-src 'self' data:; base-uri 'none'; "
       "frame-ancestors 'none'"}};
  std::error_code no_page;
  // In a build from source, the client library's folder is a link.
  const auto follow_links = std::filesystem::directory_options::follow_directory_symlink;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(folder, follow_links, no_page)) {
    const auto type = types.find(file.path().extension());
    if (type == types.end()) continue;
    std::ifstream in(file.path());
    const std::string name = file.path().lexically_relative(folder);
    files_[name == "index.html" ? "/" : '/' + name] = {
        200, {std::istreambuf_iterator<char>(in), {}}, type->second, fields};
  }
  for (const std::string& origin : access.origins) origins_.insert(origin_of(origin));
}

void Website::trust_page_of(const std::string& websocket_url) {
  if (!websocket_url.starts_with("ws")) return;
  const std::scoped_lock lock(mutex_);
  origins_.insert(origin_of("http" + websocket_url.substr(2)));
}

bool Website::allows_origin(const net::HttpRequest& request) const {
  if (!request.fields.contains("origin")) return true;  // not a browser
  const std::string origin = origin_of(request.field("origin"));
  const std::string host = boost::to_lower_copy(request.field("host"));
  const bool is_own =
      origin == origin_of("http://" + host) || origin == origin_of("https://" + host);
  if (is_own && (!is_unguarded_ || is_literal_host(host))) return true;
  const std::scoped_lock lock(mutex_);
  return origins_.contains(origin) || origins_.contains("*");
}

std::optional<net::HttpResponse> Website::answer(const net::HttpRequest& request,
                                                 const Health& health) const {
  using Response = net::HttpResponse;
  if (!request.only_reads()) return net::wrong_method("GET, HEAD");
  if (boost::to_lower_copy(request.field("upgrade")) == "websocket") {
    if (allows_origin(request)) return std::nullopt;
    return Response{403, "pages of that origin may not connect; see --allow-origin\n"};
  }
  if (auto answer = answer_health_check(request.path, health)) return answer;
  const auto file = files_.find(request.path == "/index.html" ? "/" : request.path);
  return file == files_.end() ? Response{404, "not found\n"} : file->second;
}

}  // namespace wreckon::server
