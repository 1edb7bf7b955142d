#include "nats_servers.hpp"

#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace wreckon::store::test {
namespace {

std::vector<int> free_ports(std::size_t count) {
  std::vector<int> sockets;
  std::vector<int> ports;
  while (ports.size() < count) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    sockets.push_back(socket(AF_INET, SOCK_STREAM, 0));
    if (bind(sockets.back(), reinterpret_cast<sockaddr*>(&address), size) != 0 ||
        getsockname(sockets.back(), reinterpret_cast<sockaddr*>(&address), &size) != 0) {
      throw std::system_error(errno, std::generic_category(), "no free port");
    }
    ports.push_back(ntohs(address.sin_port));
  }
  for (const int held : sockets) close(held);
  return ports;
}

std::string loopback_url(int port) { return "nats://127.0.0.1:" + std::to_string(port); }

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "wreckon-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path, ignored);
}

NatsServers::NatsServers(std::size_t count) {
  const std::vector<int> ports = free_ports(2 * count);
  for (std::size_t i = 0; i < count; ++i) processes_.push_back({ports[2 * i], ports[2 * i + 1]});
  for (std::size_t i = 0; i < count; ++i) start(i);
}

NatsServers::~NatsServers() {
  for (std::size_t i = 0; i < processes_.size(); ++i) kill(i);
}

std::string NatsServers::url(std::size_t server) const {
  return loopback_url(processes_[server].port);
}

void NatsServers::start(std::size_t server) {
  Process& process = processes_[server];
  const std::string name = "n" + std::to_string(server);
  std::vector<std::string> words{"nats-server",
                                 "--jetstream",
                                 "--addr=127.0.0.1",
                                 "--port=" + std::to_string(process.port),
                                 "--name=" + name,
                                 "--store_dir=" + (folder_.path / name).string(),
                                 "--log=" + (folder_.path / (name + ".log")).string()};
  if (processes_.size() > 1) {
    std::string routes;
    for (const Process& peer : processes_) {
      routes += (routes.empty() ? "--routes=" : ",") + loopback_url(peer.route_port);
    }
    words.insert(words.end(),
                 {"--cluster_name=test", "--cluster=" + loopback_url(process.route_port), routes});
  }
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  process.pid = fork();
  if (process.pid < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
  if (process.pid > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  execvp(arguments[0], arguments.data());
  execv("/usr/sbin/nats-server", arguments.data());  // Debian's, which is not on a user's PATH
  perror("cannot run nats-server");
  _exit(1);
}

void NatsServers::kill(std::size_t server) {
  pid_t& pid = processes_[server].pid;
  if (pid <= 0) return;
  ::kill(pid, SIGKILL);
  waitpid(pid, nullptr, 0);
  pid = 0;
}

}  // namespace wreckon::store::test
