#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wreckon::cli::tournament {

/// An outside program has failed. The message completes "it".
class ProgramFault : public std::runtime_error {
 public:
  explicit ProgramFault(const std::string& message, bool hung = false)
      : std::runtime_error(message), hung_(hung) {}
  bool hung() const { return hung_; }

 private:
  bool hung_;
};

/// A program that exchanges lines on its standard input and output. It shares our standard error.
class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// Throws std::system_error if there is no process to be had. SIGPIPE must be ignored.
  ChildProcess(std::span<const std::string> command, const std::filesystem::path& folder);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Ends it, and whatever it has started.
  ~ChildProcess();

  /// Only queues the line.
  void send(std::string_view line);
  bool has_unsent() const { return !unsent_.empty(); }
  /// A line that `exchange` has read.
  std::optional<std::string> take_line();
  /// Waits until it can send or read something, and does. False if `deadline` came first. Throws
  /// a ProgramFault.
  bool exchange(Deadline deadline);
  /// Sends what is queued, closes its input, and lets it exit by itself until `deadline`.
  void finish(Deadline deadline);

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }
    void reset(int number = -1);
    int number() const { return number_; }

   private:
    int number_ = -1;
  };

  static void open_pipe(Descriptor& read_end, Descriptor& write_end);
  void write_some();
  void read_some();
  [[noreturn]] void fail_as_ended() const;

  pid_t pid_ = -1;
  Descriptor input_;
  Descriptor output_;
  std::string unsent_;
  std::string unread_;
};

}  // namespace wreckon::cli::tournament
