#pragma once

#include "backend.hpp"
#include "client.hpp"

namespace wreckon::simulation {

/// What the runs of one process share, since making it takes longer than a run.
struct Shared {
  Shared();

  Timeline* timeline = nullptr;  ///< of the run in progress
  Content content;
  store::SimulatedStore single;
  store::SimulatedStore fleet;
};

/// One seed's servers, clients and mishaps. After a busy time all is mended, and it must settle.
class Run {
 public:
  Run(Shared& shared, std::uint64_t seed, bool is_traced);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Returns the first thing found wrong, or nothing.
  std::string play();

 private:
  server::Settings choose_settings();
  void run_until(Time end);
  void keep_acting(Client& client);
  void keep_backend_acting();
  void keep_breaking();
  void break_disk(Machine& machine);
  void restart(Machine& machine);
  void act_as_operator(Machine& machine);
  void save_map(Machine& machine);
  void check_step();
  void check_connections();
  void check_waiting_rooms();
  void check_nothing_is_held();

  Shared& shared_;
  Timeline timeline_;
  store::SimulatedStore* store_;
  server::Settings settings_;
  std::deque<Machine> machines_;
  Oracle oracle_;
  Backend backend_{timeline_, oracle_};
  std::deque<Client> clients_;
  std::vector<server::Owner> owners_;
  Time busy_until_;
  Time sound_since_;  ///< it is in the future while something is broken
};

}  // namespace wreckon::simulation
