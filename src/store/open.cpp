#include <fmt/format.h>
#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <random>
#include <thread>

#include "platform.hpp"
#include "sql/engines.hpp"
#include "sql/files.hpp"
#include "wreckon/store/backup.hpp"

namespace wreckon::store {
namespace {

class ThreadRunner final : public StepRunner {
 public:
  explicit ThreadRunner(const char* name) : name_(name) {}
  ~ThreadRunner() override { stop(); }

  void start(Step step) override {
    thread_ = std::thread([this, step = std::move(step)] {
      while (wait_until(step())) continue;
    });
    pthread_setname_np(thread_.native_handle(), name_);
  }
  void wake() override { raise(is_woken_); }
  void stop() override {
    raise(is_stopped_);
    if (thread_.joinable()) thread_.join();
  }

 private:
  void raise(bool& flag) {
    {
      const std::lock_guard lock(mutex_);
      flag = true;
    }
    raised_.notify_one();
  }

  bool wait_until(Clock::time_point time) {
    std::unique_lock lock(mutex_);
    raised_.wait_until(lock, time, [this] { return is_woken_ || is_stopped_; });
    is_woken_ = false;
    return !is_stopped_;
  }

  const char* name_;
  std::mutex mutex_;
  std::condition_variable raised_;
  bool is_woken_ = false;
  bool is_stopped_ = false;
  std::thread thread_;
};

class SystemPlatform final : public Platform {
 public:
  explicit SystemPlatform(const Options& options) : options_(options) {
    std::random_device random;
    name_ = fmt::format("{:08x}{:08x}", random(), random());
    if (options.is_fleet()) return;
    folder_.emplace(options.folder);
    // A limit on file size is a full disk like any other, and no reason to die.
    std::signal(SIGXFSZ, SIG_IGN);
  }

  Clock::time_point now() const override { return Clock::now(); }
  std::chrono::system_clock::time_point date() const override {
    return std::chrono::system_clock::now();
  }
  std::string process_name() const override { return name_; }
  std::unique_ptr<StepRunner> make_runner(const char* name) override {
    return std::make_unique<ThreadRunner>(name);
  }

  std::unique_ptr<Database> connect(Purpose purpose, std::function<void()> on_delay) override {
    if (folder_) {
      return (purpose == Purpose::reader ? open_file_to_read
                                         : open_file_to_write)(folder_->journal_file());
    }
    constexpr std::array purposes{"writer", "reader", "upkeep"};
    return open_postgres(
        {options_.postgres, name_, purposes.at(static_cast<int>(purpose)), std::move(on_delay)});
  }

  void back_up(const std::filesystem::path& file) override { store::back_up(options_, file); }

 private:
  const Options options_;
  std::string name_;
  std::optional<StateFolder> folder_;
};

}  // namespace

std::unique_ptr<Database> open_to_read(const Options& options) {
  if (options.is_fleet()) return open_postgres({.url = options.postgres, .writes = false});
  if (options.folder.empty()) throw std::runtime_error("nothing is stored under --state none");
  return open_file_to_read(existing_journal(options.folder));
}

std::unique_ptr<Archive> open_archive(const Options& options) {
  return open_sql_archive(open_to_read(options));
}

std::unique_ptr<Journal> open_journal(const Options& options) {
  if (!options.is_fleet() && options.folder.empty()) return open_no_journal(options.retention);
  return open_sql_journal(std::make_unique<SystemPlatform>(options), options.is_fleet(),
                          options.retention);
}

}  // namespace wreckon::store
