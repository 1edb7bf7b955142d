#include "webhook/sender.hpp"

#include <pthread.h>

#include "status/log.hpp"

namespace wreckon::server {
namespace sending {

using namespace std::chrono_literals;

constexpr std::size_t batch_size = 32;
constexpr std::chrono::milliseconds time_out = 15s;
constexpr std::chrono::milliseconds poll_interval = 1s;  // for what other nodes have left
constexpr std::chrono::milliseconds longest_back_off = 30s;

}  // namespace sending

WebhookSender::WebhookSender(MatchServices& services, Tries tries)
    : services_(services),
      is_for_retries_(tries == Tries::later),
      signer_(services.settings.webhook.secrets),
      client_({services.settings.webhook.trusted, sending::time_out, false}) {
  const Webhook& webhook = services.settings.webhook;
  if (!net::is_http_url(webhook.url)) {
    throw std::runtime_error("--webhook must be a URL that starts with http:// or https://");
  }
  if (!webhook.trusted.empty() && !is_regular_file(webhook.trusted)) {
    throw std::runtime_error("--webhook-ca: there is no file " + webhook.trusted.string());
  }
}

WebhookSender::~WebhookSender() { stop(); }

void WebhookSender::start() {
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), "webhook");
}

void WebhookSender::stop() {
  {
    const std::scoped_lock lock(signals_->mutex);
    signals_->is_stopped = true;
  }
  signals_->changed.notify_one();
  client_.cancel();
  if (thread_.joinable()) thread_.join();
}

void WebhookSender::wake() {
  const std::scoped_lock lock(signals_->mutex);
  signals_->is_woken = true;
  signals_->changed.notify_one();
}

void WebhookSender::run() {
  store::ReportExchange exchange{.for_retries = is_for_retries_, .limit = sending::batch_size};
  std::chrono::milliseconds back_off = sending::poll_interval;
  for (std::chrono::milliseconds pause{}; rest(pause);) {
    pause = sending::poll_interval;
    const auto reports = ask_journal(exchange);
    if (!reports) continue;
    exchange = send(*reports);
    if (is_for_retries_ && exchange.delivered.empty() && !reports->empty()) {
      pause = std::exchange(back_off, std::min(2 * back_off, sending::longest_back_off));
      continue;
    }
    back_off = sending::poll_interval;
    if (!reports->empty()) pause = {};
  }
}

bool WebhookSender::rest(std::chrono::milliseconds time) {
  std::unique_lock lock(signals_->mutex);
  signals_->changed.wait_for(lock, time,
                             [this] { return signals_->is_stopped || signals_->is_woken; });
  signals_->is_woken = false;
  return !signals_->is_stopped;
}

std::optional<std::vector<store::Report>> WebhookSender::ask_journal(
    const store::ReportExchange& exchange) {
  if (!services_.health.is_ready()) return std::nullopt;
  services_.journal.exchange_reports(exchange, [signals = signals_](auto reports) {
    const std::scoped_lock lock(signals->mutex);
    signals->answer = std::move(reports);
    signals->is_answered = true;
    signals->changed.notify_one();
  });
  std::unique_lock lock(signals_->mutex);
  signals_->changed.wait(lock, [this] { return signals_->is_stopped || signals_->is_answered; });
  signals_->is_answered = false;
  return signals_->is_stopped ? std::nullopt : std::move(signals_->answer);
}

store::ReportExchange WebhookSender::send(const std::vector<store::Report>& reports) {
  const std::int64_t now_s = services_.system.unix_time_us() / 1'000'000;
  std::vector<net::HttpPost> posts;
  posts.reserve(reports.size());
  for (const auto& [id, is_result, body, date_us] : reports) {
    posts.push_back({services_.settings.webhook.url, signer_.fields_for(id, now_s, body), body});
  }
  const std::vector<net::HttpReply> replies = client_.post(posts);

  store::ReportExchange outcome{.for_retries = is_for_retries_, .limit = sending::batch_size};
  std::string failure;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const net::HttpReply& reply = replies[i];
    const bool is_taken = reply.status / 100 == 2;
    (is_taken ? outcome.delivered : outcome.failed).push_back(reports[i].id);
    services_.metrics.webhook_tried(is_taken ? "taken" : "failed");
    if (is_taken) continue;
    failure = reply.status == 0 ? reply.error : fmt::format("it answered {}", reply.status);
  }
  // Retries slow down, so the log stays short.
  if (is_for_retries_ && !failure.empty() && outcome.delivered.empty()) {
    log::warn("the webhook's receiver takes nothing, and will be tried again: {}", failure);
  }
  return outcome;
}

}  // namespace wreckon::server
