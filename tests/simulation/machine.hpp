#pragma once

#include "process/node.hpp"
#include "simulated_loop.hpp"
#include "simulated_store.hpp"

namespace wreckon::simulation {

/// What every run reads, and none changes.
struct Content {
  Content();

  server::Library library;
  server::Website website;
  std::vector<server::QuickPlaySetupPtr> quick_play;
  std::vector<nav::AtlasPtr> saves;  ///< versions of the map "square"
};

/// One node's machine, whose server may be stopped, killed and started again.
class Machine final : private server::System {
 public:
  /// With no `store`, the server keeps no journal.
  Machine(Timeline& timeline, const Content& content, const server::Settings& settings,
          store::SimulatedStore* store, std::string address);
  ~Machine() override { kill(); }

  const std::string& address() const { return address_; }
  bool is_up() const { return process_ != nullptr; }
  server::Services& services() { return process_->node.services(); }

  server::Usage held_by(const server::Owner& owner) {
    return services().quotas.charge(owner).total();
  }

  void start();
  /// As on SIGTERM.
  void stop();
  void kill();
  void set_fault(store::SimulatedStore::Fault fault);
  void shift_date(Duration by) { date_error_ += by; }
  /// Null if it is refused.
  std::shared_ptr<Pipe> connect(const server::net::Peer& from);

 private:
  struct Process {
    explicit Process(Machine& machine);
    void drain();

    std::vector<std::shared_ptr<Pipe>> pipes;
    std::deque<SimulatedLoop> loops;  ///< the loader first
    std::unique_ptr<store::SimulatedStore::Node> disk;
    std::unique_ptr<store::Journal> no_journal;
    server::Node node;
  };

  std::int64_t unix_time_us() const override;
  std::uint64_t random() override { return timeline_.bits(); }

  Timeline& timeline_;
  const Content& content_;
  const server::Settings& settings_;
  store::SimulatedStore* store_;
  std::string address_;
  Duration date_error_{};
  std::unique_ptr<Process> process_;
};

}  // namespace wreckon::simulation
