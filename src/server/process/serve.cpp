#include "wreckon/server/serve.hpp"

#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include <csignal>
#include <cstdio>
#include <deque>

#include "admin/command.hpp"
#include "content/reloads.hpp"
#include "matches/adoption.hpp"
#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "process/demo.hpp"
#include "process/listeners.hpp"
#include "sessions/session.hpp"
#include "sessions/website.hpp"
#include "status/log.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/server/library.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::server {
namespace {

using protocol::message::Notice;

constexpr int reconnect_after_ms = 2000;
constexpr int background_niceness = 5;

/// Only for starting and stopping, when the main thread has nothing else to do.
void wait_at_most(net::Clock::duration time, const std::function<bool()>& is_done) {
  const auto until = net::Clock::now() + time;
  while (!is_done() && net::Clock::now() < until) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

/// Puts the parts together, and has the main thread: listeners, signals and the watchdog.
class Daemon {
 public:
  explicit Daemon(const Settings& settings)
      : settings_(settings),
        website_(content::shipped_folder() / "web", settings.access.origins),
        journal_(store::open_journal(settings.journal)) {}

  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon() {
    try {
      stop();
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
  }

  void run() {
    control_.on_signals({SIGTERM, SIGINT, SIGHUP},
                        [this](int signal) { signal == SIGHUP ? reload() : close_listeners(); });
    for (int i = 0; i < settings_.threads; ++i) {
      services_.workers.push_back(&workers_.emplace_back(services_));
    }
    // On Linux this lowers one thread's priority, so that turns come first.
    background_.post(
        [] { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + background_niceness); });
    listeners_.emplace(services_, control_);
    library_ = watch_maps(services_);
    services_.library = library_.get();
    start_journal();
    if (settings_.demo) start_demo();
    report_ready();
    control_.run();
  }

 private:
  void start_journal() {
    store::Events events;
    events.adopted = [this](store::AdoptedMatch match) {
      loader_.post([this, stored = std::move(match)] { adoption_.adopt(stored); });
    };
    events.lost = [this](const store::Lease& lease) {
      loader_.post([this, lease] { adoption_.lose(lease); });
    };
    events.paused = [this](const std::string& why) { pause(why); };
    events.resumed = [this] { resume(); };
    events.committed = [this](double seconds, std::size_t bytes) {
      services_.metrics.committed(Metrics::Seconds(seconds), bytes);
    };
    events.heard = [this](const std::string& message) {
      loader_.post([this, message] { enact(services_, decode<AdminCommand>(message), [] {}); });
    };
    journal_->start(listeners_->advertised(), std::move(events));
    has_started_ = true;
    loader_.run_and_wait();
    if (services_.is_fleet()) trust_fleet();
  }

  void start_demo() {
    loader_.run_and_wait([this] { demo_.emplace(services_); });
    wait_at_most(std::chrono::seconds(10), [this] { return demo_->is_settled(); });
  }

  void report_ready() {
    const auto counts = services_.directory.counts();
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

  void on_every_worker(const std::function<void(Worker&)>& task) {
    for (Worker& worker : workers_) worker.loop().post([&worker, task] { task(worker); });
  }

  void pause(const std::string& why) {
    log::error("matches are paused: {}", why);
    services_.health.pause(why);
    on_every_worker([notice = Notice{"paused", why}](Worker& worker) { worker.announce(notice); });
  }

  void resume() {
    log::info("matches go on");
    services_.health.resume();
    on_every_worker([](Worker& worker) {
      worker.announce({"resumed", "matches go on, each with a fresh deadline"});
      worker.for_each_room(&Room::open);
    });
  }

  void reload() {
    log::info("reloading content and certificates");
    listeners_->reload_certificate();
    library_->rescan();
  }

  /// Only a server whose every thread still takes work is alive.
  void feed_watchdog() {
    std::uint64_t interval_us = 0;
    if (sd_watchdog_enabled(0, &interval_us) <= 0) return;
    watchdog_timer_.set_after(std::chrono::microseconds(interval_us / 3));
    const auto unheard = std::make_shared<std::atomic<std::size_t>>(workers_.size());
    on_every_worker([unheard](Worker& /*worker*/) {
      if (--*unheard == 0) sd_notify(0, "WATCHDOG=1");
    });
  }

  void trust_fleet() {
    for (const store::Address& node : journal_->nodes()) website_.trust_page_of(node.url);
    fleet_timer_.set_after(std::chrono::milliseconds(250));
  }

  void close_listeners() {
    listeners_->close();
    control_.at_end_of_pass([this] { control_.stop(); });
  }

  void stop() {
    sd_notify(0, "STOPPING=1");
    services_.health.stop();
    loader_.run_and_wait([this] { demo_.reset(); });
    for (Worker& worker : workers_) {
      worker.loop().run_and_wait([&] { worker.for_each_room(&Room::save_orders); });
    }
    std::string farewell = "the server is shutting down";
    if (has_started_) {
      log::info("shutting down");
      if (const auto heir = journal_->stop()) farewell += "; your match goes on at " + heir->tcp;
    }
    loader_.run_and_wait();
    dismiss_everyone({"shutdown", farewell, reconnect_after_ms});
    loader_.finish();
    background_.finish();
    for (Worker& worker : workers_) worker.loop().finish();
  }

  void dismiss_everyone(const Notice& farewell) {
    constexpr auto time_to_hang_up = std::chrono::milliseconds(300);
    const auto all_are_gone = [this] { return services_.roster.connections() == 0; };
    for (Worker& worker : workers_) worker.loop().run_and_wait([&] { worker.shut_down(farewell); });
    wait_at_most(time_to_hang_up, all_are_gone);
    on_every_worker([](Worker& worker) { worker.for_each_session(&Session::abort); });
    wait_at_most(time_to_hang_up, all_are_gone);
  }

  const Settings& settings_;
  Website website_;
  std::unique_ptr<store::Journal> journal_;
  store::CrashWatch crash_watch_{*journal_};
  net::Loop control_;
  LoopThread loader_{"loader"};
  LoopThread background_{"background"};
  std::deque<Worker> workers_;
  Services services_{settings_, *journal_, website_, loader_, background_};
  std::unique_ptr<Library> library_;
  Adoption adoption_{services_};
  std::optional<Demo> demo_;
  std::optional<Listeners> listeners_;
  net::Timer watchdog_timer_{control_, [this] { feed_watchdog(); }};
  net::Timer fleet_timer_{control_, [this] { trust_fleet(); }};
  bool has_started_ = false;
};

/// Takes all the descriptors that the system allows, and keeps some back for the journal and maps.
int most_connections(const Settings& settings) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const rlim_t kept_back = std::min<rlim_t>(64 + 3 * settings.threads, files.rlim_cur / 2);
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
  Daemon(in_force).run();
}

}  // namespace wreckon::server
