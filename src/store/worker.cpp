#include "worker.hpp"

#include <pthread.h>

#include "notify.hpp"

namespace wreckon::store {

void Worker::start(const char* name, Duties duties) {
  thread_ = std::thread([this, duties = std::move(duties)] { run(duties); });
  pthread_setname_np(thread_.native_handle(), name);
}

void Worker::post(Task task) {
  std::unique_lock lock(mutex_);
  if (stopping_) return;
  tasks_.push_back(std::move(task));
  if (tasks_.size() > 1) return;
  lock.unlock();
  posted_.notify_one();
}

void Worker::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_one();
  stopped_.notify_all();
  if (thread_.joinable()) thread_.join();
}

bool Worker::rest(Clock::duration time) {
  std::unique_lock lock(mutex_);
  return !stopped_.wait_for(lock, time, [&] { return stopping_; });
}

void Worker::run(const Duties& duties) {
  std::vector<Task> running;
  auto next_tick = Clock::now();
  for (bool last_round = false; !last_round;) {
    {
      std::unique_lock lock(mutex_);
      posted_.wait_until(lock, next_tick, [&] { return stopping_ || !tasks_.empty(); });
      running.swap(tasks_);
      last_round = stopping_;
    }
    for (const Task& task : running) task();
    if (!running.empty()) notify(duties.after_tasks);
    running.clear();
    if (!last_round && Clock::now() >= next_tick) {
      notify(duties.tick);
      next_tick = Clock::now() + duties.interval;
    }
  }
}

}  // namespace wreckon::store
