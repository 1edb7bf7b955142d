#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace wreckon::store::test {

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path path;
};

/// nats-server processes on loopback. More than one make a cluster.
class NatsServers {
 public:
  explicit NatsServers(std::size_t count);
  NatsServers(const NatsServers&) = delete;
  NatsServers& operator=(const NatsServers&) = delete;
  ~NatsServers();

  std::string url(std::size_t server) const;
  void start(std::size_t server);
  void kill(std::size_t server);

 private:
  struct Process {
    int port = 0;
    int route_port = 0;
    pid_t pid = 0;
  };

  ScratchFolder folder_;
  std::vector<Process> processes_;
};

}  // namespace wreckon::store::test
