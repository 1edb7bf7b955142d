#pragma once

#include <thread>

#include "wreckon/store/journal.hpp"

namespace wreckon::store {

/// While one exists, a fatal signal is blamed on the match whose work caused it, and then takes its
/// course. A process has one at most.
class CrashWatch {
 public:
  explicit CrashWatch(Journal& journal);
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;
  ~CrashWatch();

 private:
  std::thread reporter_;
};

/// Marks this thread as working on a match, for the length of a scope. `lease` must outlive it.
class WorkingOn {
 public:
  explicit WorkingOn(const Lease& lease);
  WorkingOn(const WorkingOn&) = delete;
  WorkingOn& operator=(const WorkingOn&) = delete;
  ~WorkingOn();

 private:
  const Lease* outer_;
};

}  // namespace wreckon::store
