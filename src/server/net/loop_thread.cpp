#include "net/loop_thread.hpp"

#include <pthread.h>

#include <future>

#include "status/log.hpp"

namespace wreckon::server {

LoopThread::LoopThread(const std::string& name) : thread_([this] { run_through_faults(); }) {
  pthread_setname_np(thread_.native_handle(), name.c_str());
}

void LoopThread::run_through_faults() {
  for (;;) {
    try {
      return run();
    } catch (const std::exception& error) {
      log::error("a task failed, and the rest go on: {}", error.what());
    }
  }
}

void LoopThread::run_and_wait(const net::Task& task) {
  const auto job = std::make_shared<std::packaged_task<void()>>(task);
  std::future<void> done = job->get_future();
  post([job] { (*job)(); });
  done.get();
}

void LoopThread::finish() {
  stop();
  if (thread_.joinable()) thread_.join();
}

}  // namespace wreckon::server
