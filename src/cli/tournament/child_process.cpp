#include "child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <thread>
#include <vector>

namespace wreckon::cli::tournament {
namespace {

// As a shell reports a command that it cannot run.
constexpr int status_not_started = 127;
constexpr std::size_t most_line_bytes = 64 << 10;
constexpr std::size_t most_unsent_bytes = 64 << 20;

/// Other threads may hold locks, so the child makes only system calls.
[[noreturn]] void become_program(char* const* words, const char* folder, int input, int output) {
  // A group of its own lets us end all that it starts. It then misses our Ctrl-C, so it is told to
  // die with us.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 && chdir(folder) == 0) {
    execvp(words[0], words);
  }
  _exit(status_not_started);
}

}  // namespace

void ChildProcess::Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

void ChildProcess::open_pipe(Descriptor& read_end, Descriptor& write_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
  }
  read_end.reset(ends[0]);
  write_end.reset(ends[1]);
}

ChildProcess::ChildProcess(std::span<const std::string> command,
                           const std::filesystem::path& folder) {
  std::vector<std::string> texts(command.begin(), command.end());
  std::vector<char*> words(texts.size() + 1);
  std::ranges::transform(texts, words.begin(), [](std::string& text) { return text.data(); });
  Descriptor its_input;
  Descriptor its_output;
  open_pipe(its_input, input_);
  open_pipe(output_, its_output);
  fcntl(input_.number(), F_SETFL, O_NONBLOCK);

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a program");
  if (pid_ == 0) {
    become_program(words.data(), folder.c_str(), its_input.number(), its_output.number());
  }
  setpgid(pid_, pid_);  // whichever of us runs first
}

ChildProcess::~ChildProcess() {
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);  // it may have left its group
  waitpid(pid_, nullptr, 0);
}

void ChildProcess::send(std::string_view line) {
  if (input_.number() < 0) return;
  unsent_.append(line) += '\n';
  write_some();
}

std::optional<std::string> ChildProcess::take_line() {
  const std::size_t end = unread_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

bool ChildProcess::exchange(Deadline deadline) {
  if (unsent_.size() > most_unsent_bytes) throw ProgramFault("does not read its input");
  if (unread_.size() > most_line_bytes) {
    throw ProgramFault(fmt::format("wrote a line of over {} bytes", most_line_bytes));
  }
  std::array<pollfd, 2> watched{
      {{output_.number(), POLLIN, 0}, {has_unsent() ? input_.number() : -1, POLLOUT, 0}}};
  const auto wait =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  const int wait_ms = static_cast<int>(std::max<std::int64_t>(0, wait.count()));
  if (poll(watched.data(), watched.size(), wait_ms) == 0) return false;
  if (watched[1].revents != 0) write_some();
  if (watched[0].revents != 0) read_some();
  return true;
}

void ChildProcess::finish(Deadline deadline) {
  try {
    do {
      if (!has_unsent()) input_.reset();
      unread_.clear();
    } while (exchange(deadline) && std::chrono::steady_clock::now() < deadline);
  } catch (const ProgramFault&) {
    return;  // it has ended, as it should
  }
}

void ChildProcess::write_some() {
  const ssize_t written = write(input_.number(), unsent_.data(), unsent_.size());
  if (written >= 0) {
    unsent_.erase(0, written);
  } else if (errno == EPIPE) {
    // What it wrote before it closed its input may still be unread.
    unsent_.clear();
    input_.reset();
  }
}

void ChildProcess::read_some() {
  std::array<char, 16 << 10> bytes{};
  const ssize_t count = read(output_.number(), bytes.data(), bytes.size());
  if (count == 0) fail_as_ended();
  if (count > 0) unread_.append(bytes.data(), count);
}

void ChildProcess::fail_as_ended() const {
  // Its output closes a moment before its status is known. It is not reaped here, so that its id
  // cannot pass to another process before the destructor uses it.
  constexpr int most_tries = 100;
  siginfo_t ended{};
  for (int i = 0; i < most_tries && ended.si_pid == 0; ++i) {
    if (i > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT);
  }
  if (ended.si_pid == 0) throw ProgramFault("closed its output");
  if (ended.si_code != CLD_EXITED) {
    throw ProgramFault(fmt::format("was killed by signal {}", ended.si_status));
  }
  if (ended.si_status == status_not_started) throw ProgramFault("could not be started");
  throw ProgramFault(fmt::format("exited with status {}", ended.si_status));
}

}  // namespace wreckon::cli::tournament
