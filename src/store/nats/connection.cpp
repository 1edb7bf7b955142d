#include "nats/connection.hpp"

#include <fmt/core.h>
#include <nats/nats.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <random>
#include <thread>
#include <utility>

#include "nats/credentials.hpp"
#include "notify.hpp"

namespace wreckon::store::nats {
namespace {

constexpr auto reply_time_out = std::chrono::milliseconds(1500);
constexpr auto first_connection_patience = std::chrono::seconds(5);
constexpr int reconnect_wait_ms = 100;
constexpr int connect_time_out_ms = 1000;
// A server that is frozen or cut off is left after this many pings.
constexpr int ping_interval_ms = 400;
constexpr int most_unanswered_pings = 3;
constexpr int write_deadline_ms = 2000;
constexpr std::size_t most_requests_at_once = 128;
constexpr std::size_t most_piece_bytes = 512 * 1024;

/// The client's account of its last error on this thread, less the place in its source.
std::string last_error(natsStatus status) {
  const char* detail = nats_GetLastError(nullptr);
  const std::string_view text = detail != nullptr ? detail : natsStatus_GetText(status);
  const std::size_t place_end = text.starts_with('(') ? text.find("): ") : std::string_view::npos;
  return std::string(place_end == std::string_view::npos ? text : text.substr(place_end + 3));
}

void require(natsStatus status, std::string_view what) {
  if (status != NATS_OK) throw std::runtime_error(fmt::format("{}: {}", what, last_error(status)));
}

void set_servers(natsOptions* settings, const std::string& list) {
  std::vector<std::string> urls;
  boost::split(urls, list, [](char letter) { return letter == ','; });
  std::vector<const char*> pointers;
  for (std::string& url : urls) {
    boost::trim(url);
    if (!url.empty()) pointers.push_back(url.c_str());
  }
  if (pointers.empty()) throw std::runtime_error("--nats needs a URL such as nats://host:4222");
  require(natsOptions_SetServers(settings, pointers.data(), static_cast<int>(pointers.size())),
          "bad NATS URL");
}

void set_security(natsOptions* settings, const NatsOptions& options) {
  if (!options.credentials.empty()) use_credentials(settings, options.credentials);
  if (!options.ca.empty()) {
    require(natsOptions_LoadCATrustedCertificates(settings, options.ca.c_str()),
            "cannot load the NATS CA");
  }
  if (!options.certificate.empty()) {
    const auto& key = options.key.empty() ? options.certificate : options.key;
    require(natsOptions_LoadCertificatesChain(settings, options.certificate.c_str(), key.c_str()),
            "cannot load the NATS client certificate");
  }
  if (!options.ca.empty() || !options.certificate.empty() ||
      options.url.find("tls://") != std::string::npos) {
    require(natsOptions_SetSecure(settings, true), "cannot use TLS with NATS");
  }
}

natsConnection* connect_to(const NatsOptions& options) {
  natsOptions* settings = nullptr;
  require(natsOptions_Create(&settings), "cannot start the NATS client");
  const std::unique_ptr<natsOptions, decltype(&natsOptions_Destroy)> owner(settings,
                                                                           natsOptions_Destroy);
  set_servers(settings, options.url);
  set_security(settings, options);
  natsOptions_SetName(settings, "wreckon");
  natsOptions_SetSendAsap(settings, true);
  natsOptions_SetTimeout(settings, connect_time_out_ms);
  natsOptions_SetMaxReconnect(settings, -1);
  natsOptions_SetReconnectWait(settings, reconnect_wait_ms);
  natsOptions_SetReconnectJitter(settings, reconnect_wait_ms, reconnect_wait_ms);
  natsOptions_SetPingInterval(settings, ping_interval_ms);
  natsOptions_SetMaxPingsOut(settings, most_unanswered_pings);
  natsOptions_SetWriteDeadline(settings, write_deadline_ms);

  const auto deadline = std::chrono::steady_clock::now() + first_connection_patience;
  for (natsConnection* connection = nullptr;;) {
    const natsStatus status = natsConnection_Connect(&connection, settings);
    if (status == NATS_OK) return connection;
    // The URL may hold a password, so no message repeats it.
    if (status == NATS_INVALID_ARG) {
      throw std::runtime_error("--nats needs a URL such as nats://host:4222");
    }
    if (status != NATS_NO_SERVER || std::chrono::steady_clock::now() > deadline) {
      require(status, "cannot connect to NATS");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(reconnect_wait_ms));
  }
}

}  // namespace

struct Subscription::Receiver {
  std::mutex mutex;
  Handler handler;

  static void receive(natsConnection* /*connection*/, natsSubscription* /*subscription*/,
                      natsMsg* message, void* closure) {
    auto& self = *static_cast<Receiver*>(closure);
    const std::lock_guard lock(self.mutex);
    notify(self.handler, natsMsg_GetSubject(message),
           std::string_view(natsMsg_GetData(message), natsMsg_GetDataLength(message)));
    natsMsg_Destroy(message);
  }
};

Subscription::Subscription(natsConnection* connection, const std::string& subject, Handler handler)
    : receiver_(new Receiver{.handler = std::move(handler)}) {
  require(natsConnection_Subscribe(&subscription_, connection, subject.c_str(), Receiver::receive,
                                   receiver_),
          "cannot subscribe on NATS");
  natsSubscription_SetPendingLimits(subscription_, -1, -1);
  natsSubscription_SetOnCompleteCB(
      subscription_, [](void* closure) { delete static_cast<Receiver*>(closure); }, receiver_);
}

Subscription::~Subscription() {
  {
    const std::lock_guard lock(receiver_->mutex);
    receiver_->handler = nullptr;
  }
  natsSubscription_Destroy(subscription_);
}

Connection::Connection(NatsOptions options)
    : options_(std::move(options)),
      connection_(connect_to(options_), natsConnection_Destroy),
      piece_bytes_(std::min<std::size_t>(natsConnection_GetMaxPayload(connection_.get()) / 2,
                                         most_piece_bytes)),
      inbox_("_INBOX." + unique_name() + '.'),
      replies_(subscribe(inbox_ + '>', std::bind_front(&Connection::take_reply, this))) {}

std::unique_ptr<Subscription> Connection::subscribe(const std::string& subject,
                                                    Subscription::Handler handler) {
  return std::make_unique<Subscription>(connection_.get(), subject, std::move(handler));
}

void Connection::publish(const std::string& subject, std::string_view body) {
  if (!is_connected()) return;
  natsConnection_Publish(connection_.get(), subject.c_str(), body.data(),
                         static_cast<int>(body.size()));
}

std::vector<std::string> Connection::request(std::span<const Request> requests) {
  std::vector<std::string> replies(requests.size());
  for (std::size_t first = 0; first < requests.size(); first += most_requests_at_once) {
    const std::size_t count = std::min(most_requests_at_once, requests.size() - first);
    request_at_once(requests.subspan(first, count), std::span(replies).subspan(first, count));
  }
  return replies;
}

void Connection::request_at_once(std::span<const Request> requests,
                                 std::span<std::string> replies) {
  if (!is_connected()) throw Unreachable("no server is connected");
  Call call{replies};
  std::unique_lock lock(mutex_);
  const std::uint64_t id = next_call_++;
  calls_[id] = &call;
  lock.unlock();
  // One that fails to go out is found by its time-out.
  for (std::size_t i = 0; i < requests.size(); ++i) {
    send(requests[i], fmt::format("{}{}.{}", inbox_, id, i));
  }
  lock.lock();
  const auto is_over = [&] { return call.nobody_there || call.answered == replies.size(); };
  for (std::size_t before = 0; !call.progress.wait_for(lock, reply_time_out, is_over);) {
    if (std::exchange(before, call.answered) == call.answered) break;
  }
  calls_.erase(id);
  if (call.nobody_there) throw Unreachable("JetStream is off, or has no leader");
  if (!is_over()) throw Unreachable("no answer in time");
}

void Connection::send(const Request& request, const std::string& reply_to) {
  natsConnection_PublishRequest(connection_.get(), request.subject.c_str(), reply_to.c_str(),
                                request.body.data(), static_cast<int>(request.body.size()));
}

void Connection::take_reply(std::string_view subject, std::string_view body) {
  std::uint64_t id = 0;
  std::size_t index = 0;
  const char* const end = subject.data() + subject.size();
  const char* const dot = std::from_chars(subject.data() + inbox_.size(), end, id).ptr;
  if (dot == end) return;
  std::from_chars(dot + 1, end, index);

  const std::lock_guard lock(mutex_);
  const auto found = calls_.find(id);
  if (found == calls_.end()) return;
  Call& call = *found->second;
  if (index >= call.replies.size() || !call.replies[index].empty()) return;
  call.replies[index] = body;
  call.nobody_there |= body.empty();
  if (++call.answered == call.replies.size() || call.nobody_there) call.progress.notify_one();
}

bool Connection::is_connected() const {
  return natsConnection_Status(connection_.get()) == NATS_CONN_STATUS_CONNECTED;
}

std::string unique_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace wreckon::store::nats
