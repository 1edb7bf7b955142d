#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "matches/match_services.hpp"
#include "net/http_client.hpp"
#include "webhook/signer.hpp"

namespace wreckon::server {

/// Takes reports from the journal, a batch at a time, and posts them to the operator's webhook. It
/// has a thread of its own, and no match waits for it.
///
/// A node has one for first tries and one for retries. So a report that the receiver always refuses
/// never holds up a new one, and a receiver that is down gets retries ever more seldom, however
/// many reports wait.
class WebhookSender {
 public:
  enum class Tries { first, later };

  /// Throws std::runtime_error if the settings are wrong.
  WebhookSender(MatchServices& services, Tries tries);
  ~WebhookSender();

  /// Once the journal has started.
  void start();
  /// Before the journal stops. What was on its way is sent again later.
  void stop();
  /// From any thread: the journal has a new report.
  void wake();

 private:
  /// The journal may answer after the sender has gone.
  struct Signals {
    std::mutex mutex;
    std::condition_variable changed;
    bool is_stopped = false;
    bool is_woken = false;
    bool is_answered = false;
    std::optional<std::vector<store::Report>> answer;
  };

  void run();
  std::optional<std::vector<store::Report>> ask_journal(const store::ReportExchange& exchange);
  store::ReportExchange send(const std::vector<store::Report>& reports);
  /// False once it is stopped.
  bool rest(std::chrono::milliseconds time);

  MatchServices& services_;
  const bool is_for_retries_;
  const WebhookSigner signer_;
  net::HttpClient client_;
  const std::shared_ptr<Signals> signals_ = std::make_shared<Signals>();
  std::thread thread_;
};

}  // namespace wreckon::server
