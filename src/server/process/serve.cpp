#include "wreckon/server/serve.hpp"

#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include <csignal>
#include <cstdio>
#include <deque>
#include <thread>

#include "matches/reloads.hpp"
#include "process/demo.hpp"
#include "process/listeners.hpp"
#include "quick_play/setups_file.hpp"
#include "status/log.hpp"
#include "webhook/sender.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {
namespace {

using std::chrono::milliseconds;

/// Only for starting and stopping, when the thread has nothing else to do.
void wait_at_most(net::Duration time, const std::function<bool()>& is_done) {
  const auto until = std::chrono::steady_clock::now() + time;
  while (!is_done() && std::chrono::steady_clock::now() < until) {
    std::this_thread::sleep_for(milliseconds(2));
  }
}

std::vector<net::Loop*> add_loops(std::deque<net::AsioLoop>& loops, int count) {
  std::vector<net::Loop*> added;
  while (std::ssize(added) < count) added.push_back(&loops.emplace_back("turns"));
  return added;
}

/// A node as a process: its threads, ports, folder of maps and watchdog.
class Daemon {
 public:
  explicit Daemon(const Settings& settings)
      : settings_(settings),
        website_(content::shipped_folder() / "web", settings.access),
        journal_(store::open_journal(settings.journal)),
        node_(settings, *journal_, system_, loader_, add_loops(worker_loops_, settings.threads)) {}

  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon() {
    try {
      stop();
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
  }

  /// It is one task of the listeners' loop, so no client is accepted before it is over.
  void start() {
    control_.run_and_wait([this] {
      try {
        if (!settings_.webhook.url.empty()) {
          senders_.emplace_back(services(), WebhookSender::Tries::first);
          senders_.emplace_back(services(), WebhookSender::Tries::later);
        }
        listeners_.emplace(node_, control_);
        node_.services().address = listeners_->advertised();
        library_.emplace(
            settings_.paths.empty() ? content::shipped_folder() / "paths" : settings_.paths,
            settings_.catalogue, follow_saves(services()));
        services().library = &*library_;
        watch_quick_play();
        node_.start(*library_, website_, [this] {
          if (!senders_.empty()) senders_.front().wake();
        });
      } catch (const std::exception&) {
        listeners_.reset();
        throw;
      }
      loader_.run_and_wait();
      for (WebhookSender& sender : senders_) sender.start();
      if (services().is_fleet()) trust_fleet();
      if (settings_.demo) start_demo();
      report_ready();
    });
  }

  void reload() {
    log::info("reloading content and certificates");
    listeners_->reload_certificate();
    library_->rescan();
    if (quick_play_) quick_play_->read_again();
  }

 private:
  Services& services() { return node_.services(); }

  void watch_quick_play() {
    std::filesystem::path file = settings_.quick_play;
    if (file.empty() && settings_.paths.empty())
      file = content::shipped_folder() / "quick-play.json";
    if (!file.empty()) quick_play_.emplace(file, services());
  }

  void start_demo() {
    loader_.run_and_wait([this] { demo_.emplace(services()); });
    wait_at_most(std::chrono::seconds(10), [this] { return demo_->is_settled(); });
  }

  void report_ready() {
    const auto counts = services().directory.counts();
    if (const int resumed = counts[game::Phase::waiting] + counts[game::Phase::running];
        resumed > 0 && !settings_.demo) {
      log::info("resumed {} {}", resumed, resumed == 1 ? "match" : "matches");
    }
    listeners_->log_addresses();
    if (settings_.demo) log_demo_directions(listeners_->advertised());
    listeners_->print_ports();
    sd_notify(0, "READY=1");
    feed_watchdog();
  }

  /// Only a server whose every worker still takes work is alive.
  void feed_watchdog() {
    std::uint64_t interval_us = 0;
    if (sd_watchdog_enabled(0, &interval_us) <= 0) return;
    watchdog_timer_->set(control_.now() + std::chrono::microseconds(interval_us / 3));
    const auto unheard = std::make_shared<std::atomic<std::size_t>>(worker_loops_.size());
    services().on_every_worker([unheard](Worker& /*worker*/) {
      if (--*unheard == 0) sd_notify(0, "WATCHDOG=1");
    });
  }

  void trust_fleet() {
    for (const store::Address& node : journal_->nodes()) website_.trust_page_of(node.url);
    fleet_timer_->set(control_.now() + milliseconds(250));
  }

  void wait_for_loops() {
    control_.run_and_wait();
    loader_.run_and_wait();
    for (net::AsioLoop& loop : worker_loops_) loop.run_and_wait();
  }

  void stop() {
    sd_notify(0, "STOPPING=1");
    control_.run_and_wait([this] {
      watchdog_timer_.reset();
      fleet_timer_.reset();
      if (listeners_) listeners_->close();
    });
    loader_.run_and_wait([this] { demo_.reset(); });
    for (WebhookSender& sender : senders_) sender.stop();
    node_.stop_playing();
    wait_for_loops();
    std::optional<store::Address> successor;
    if (services().health.has_started()) {
      log::info("shutting down");
      successor = journal_->stop();
    }
    wait_for_loops();
    node_.dismiss_everyone(successor);
    hang_up_on_the_rest();
    stop_loops();
  }

  void hang_up_on_the_rest() {
    constexpr milliseconds time_to_hang_up{300};
    const auto all_are_gone = [this] { return services().connections.total() == 0; };
    wait_at_most(time_to_hang_up, all_are_gone);
    services().on_every_worker([](Worker& worker) { worker.for_each_client(&Member::hang_up); });
    // Each connection frees itself in its next step, which a busy machine may put off.
    wait_at_most(std::chrono::seconds(3), all_are_gone);
    wait_for_loops();
  }

  void stop_loops() {
    control_.stop();
    loader_.stop();
    bool is_computing = false;
    for (net::AsioLoop& loop : worker_loops_) is_computing |= !loop.stop();
    if (!is_computing) return;
    // A long turn cannot be interrupted, and nobody has been told of it.
    crash_watch_.reset();
    quick_play_.reset();
    library_.reset();
    journal_.reset();
    std::_Exit(0);
  }

  const Settings& settings_;
  System system_;
  Website website_;
  net::AsioLoop control_{"listeners"};
  net::AsioLoop loader_{"loader"};
  std::deque<net::AsioLoop> worker_loops_;
  std::unique_ptr<store::Journal> journal_;
  std::optional<store::CrashWatch> crash_watch_{*journal_};
  Node node_;
  std::deque<WebhookSender> senders_;
  std::optional<Library> library_;
  std::optional<SetupsFile> quick_play_;
  std::optional<Demo> demo_;
  std::optional<Listeners> listeners_;
  std::unique_ptr<net::Timer> watchdog_timer_ = control_.make_timer([this] { feed_watchdog(); });
  std::unique_ptr<net::Timer> fleet_timer_ = control_.make_timer([this] { trust_fleet(); });
};

/// Takes all the descriptors that the system allows, and keeps some back for the journal, maps
/// and backend.
int most_connections(const Settings& settings) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const rlim_t kept_back = std::min<rlim_t>(
      128 + Listeners::most_admin_calls + ConnectionCounts::most_refusals + 3 * settings.threads,
      files.rlim_cur / 2);
  return static_cast<int>(
      std::min<rlim_t>(settings.limits.connections, files.rlim_cur - kept_back));
}

}  // namespace

void serve(const Settings& settings, const std::string& release) {
  log::set_up(settings.log_level, settings.log_as_json);
  log::info("Wreckon {}, build {}, with {}", release, this_build(),
            store::describe(settings.journal));
  // A reader of the log that goes away, or a file size limit, is an error and not the end.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Settings in_force = settings;
  in_force.limits.connections = most_connections(settings);
  if (in_force.limits.connections < settings.limits.connections) {
    log::info("the limit on open files allows {} connections", in_force.limits.connections);
  }

  // Every thread inherits the mask, so only this one takes these.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  Daemon daemon(in_force);
  daemon.start();
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) daemon.reload();
}

}  // namespace wreckon::server
