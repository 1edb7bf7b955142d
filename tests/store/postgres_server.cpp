#include "postgres_server.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace wreckon::store::test {
namespace {

class PostgresScript {
 public:
  PostgresScript() {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    std::string script = "tests/system/postgres.py";
    std::array<char*, 2> arguments{script.data()};
    const int error = posix_spawn(&pid_, script.c_str(), &actions, {}, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (error != 0) throw std::runtime_error("cannot run " + script);
  }
  ~PostgresScript() {
    close(socket_);
    waitpid(pid_, nullptr, 0);
  }

  std::string ask() const {
    std::string line;
    send(socket_, "\n", 1, MSG_NOSIGNAL);
    for (char letter = 0; read(socket_, &letter, 1) == 1; line += letter) {
      if (letter == '\n') return line;
    }
    throw std::runtime_error("PostgreSQL did not start");
  }

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
};

}  // namespace

std::string new_database() {
  static const PostgresScript script;
  return script.ask();
}

}  // namespace wreckon::store::test
