#include "net/http_client.hpp"

#include <curl/curl.h>

#include <deque>
#include <memory>

namespace wreckon::server::net {
namespace {

/// One request, for as long as libcurl knows of it.
class Transfer {
 public:
  Transfer(CURLM* multi, const HttpClient::Options& options, const HttpPost& post, HttpReply& reply)
      : multi_(multi), reply_(reply) {
    for (const std::string& field : post.fields)
      fields_ = curl_slist_append(fields_, field.c_str());
    fields_ = curl_slist_append(fields_, "Content-Type: application/json");
    fields_ = curl_slist_append(fields_, "Expect:");
    set(CURLOPT_URL, post.url.c_str());
    set(CURLOPT_PROXY, "");
    set(CURLOPT_USERAGENT, "Wreckon");
    set(CURLOPT_HTTPHEADER, fields_);
    set(CURLOPT_POSTFIELDSIZE, static_cast<long>(post.body.size()));
    set(CURLOPT_POSTFIELDS, post.body.data());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(options.time_out.count()));
    if (!options.trusted.empty()) set(CURLOPT_CAINFO, options.trusted.c_str());
    set(CURLOPT_WRITEFUNCTION, &keep);
    set(CURLOPT_WRITEDATA, options.keeps_bodies ? &reply.body : nullptr);
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_ERRORBUFFER, error_.data());
    curl_multi_add_handle(multi_, easy_);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl_multi_remove_handle(multi_, easy_);
    curl_easy_cleanup(easy_);
    curl_slist_free_all(fields_);
  }

  void finish(CURLcode outcome) {
    long status = 0;
    curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
    reply_.status = outcome == CURLE_OK ? static_cast<int>(status) : 0;
    if (outcome == CURLE_OK) return;
    reply_.error = error_[0] != '\0' ? error_.data() : curl_easy_strerror(outcome);
    reply_.is_not_http = outcome == CURLE_UNSUPPORTED_PROTOCOL || outcome == CURLE_GOT_NOTHING ||
                         outcome == CURLE_WEIRD_SERVER_REPLY || outcome == CURLE_RECV_ERROR;
  }

 private:
  static std::size_t keep(char* bytes, std::size_t /*one*/, std::size_t size, void* body) {
    if (body != nullptr) static_cast<std::string*>(body)->append(bytes, size);
    return size;
  }

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(easy_, option, value);
  }

  CURLM* multi_;
  HttpReply& reply_;
  CURL* easy_ = curl_easy_init();
  curl_slist* fields_ = nullptr;
  std::string error_ = std::string(CURL_ERROR_SIZE, '\0');
};

}  // namespace

HttpClient::HttpClient(Options options) : options_(std::move(options)) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  multi_ = curl_multi_init();
}

HttpClient::~HttpClient() {
  curl_multi_cleanup(multi_);
  curl_global_cleanup();
}

std::vector<HttpReply> HttpClient::post(std::span<const HttpPost> posts) {
  constexpr int longest_poll_ms = 1000;
  std::vector<HttpReply> replies(posts.size());
  std::deque<Transfer> transfers;
  for (std::size_t i = 0; i < posts.size(); ++i) {
    transfers.emplace_back(multi_, options_, posts[i], replies[i]);
  }
  for (int running = 0; !is_cancelled_;) {
    curl_multi_perform(multi_, &running);
    if (running == 0) break;
    curl_multi_poll(multi_, nullptr, 0, longest_poll_ms, nullptr);
  }
  for (int left = 0; const CURLMsg* done = curl_multi_info_read(multi_, &left);) {
    Transfer* transfer = nullptr;
    curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &transfer);
    transfer->finish(done->data.result);
  }
  return replies;
}

void HttpClient::cancel() {
  is_cancelled_ = true;
  curl_multi_wakeup(multi_);
}

bool is_http_url(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  return (url.starts_with("http://") || url.starts_with("https://")) &&
         curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
}

}  // namespace wreckon::server::net
