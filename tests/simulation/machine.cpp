#include "machine.hpp"

#include "wreckon/content/load.hpp"

namespace wreckon::simulation {
namespace {

constexpr std::size_t most_request_bytes = 4096;

constexpr std::string_view quick_play_setups = R"({"format": 1, "setups": {
  "fast": {"map": "square", "players": 2, "cars": 2, "armed": false, "driver": "rookie",
           "turns": 4, "deadline_ms": 200, "pace_ms": 50, "wait_ms": 400},
  "slow": {"map": "square", "players": 3, "cars": 3, "armed": false, "driver": "rookie",
           "turns": 4, "deadline_ms": 86400000, "pace_ms": 50, "wait_ms": 800, "teams": 2}}})";

std::vector<server::net::Loop*> workers_among(std::deque<SimulatedLoop>& loops) {
  std::vector<server::net::Loop*> workers;
  for (std::size_t i = 1; i < loops.size(); ++i) workers.push_back(&loops[i]);
  return workers;
}

std::deque<SimulatedLoop> make_loops(Timeline& timeline, int count,
                                     const std::vector<std::shared_ptr<Pipe>>& pipes) {
  std::deque<SimulatedLoop> loops;
  while (std::ssize(loops) < count) loops.emplace_back(timeline, pipes);
  return loops;
}

}  // namespace

Content::Content()
    : library(MAPS, "", {}),
      website("", {}),
      quick_play(server::read_quick_play_setups(quick_play_setups, "")),
      saves{library.find("square")} {
  saves.push_back(std::make_shared<const nav::Atlas>(
      content::read_map(R"({"format":1,"bounds":[-70,-70,70,70]})", "square.json"),
      library.catalogue()));
}

Machine::Process::Process(Machine& machine)
    : loops(make_loops(machine.timeline_, 1 + machine.settings_.threads, pipes)),
      disk(machine.store_ != nullptr ? machine.store_->add_node() : nullptr),
      no_journal(disk ? nullptr : store::open_journal({})),
      node(machine.settings_, disk ? disk->journal() : *no_journal, machine, loops.front(),
           workers_among(loops)) {}

void Machine::Process::drain() {
  while (std::ranges::count_if(loops, [](SimulatedLoop& loop) { return loop.drain(); }) > 0) {
  }
}

Machine::Machine(Timeline& timeline, const Content& content, const server::Settings& settings,
                 store::SimulatedStore* store, std::string address)
    : timeline_(timeline),
      content_(content),
      settings_(settings),
      store_(store),
      address_(std::move(address)) {}

std::int64_t Machine::unix_time_us() const {
  constexpr auto date_of_start = std::chrono::years(50);
  return (date_of_start + (timeline_.now() - Timeline::start) + date_error_) / 1us;
}

void Machine::start() {
  if (is_up()) return;
  timeline_.trace("{} starts", address_);
  process_ = std::make_unique<Process>(*this);
  services().address = {address_, "ws://" + address_};
  services().quick_play_setups.replace(content_.quick_play);
  process_->node.start(content_.library, content_.website);
  process_->loops.front().drain();
}

void Machine::stop() {
  if (!is_up()) return;
  timeline_.trace("{} stops", address_);
  process_->node.stop_playing();
  process_->drain();
  const auto successor = services().journal.stop();
  process_->drain();
  process_->node.dismiss_everyone(successor);
  process_->drain();
  kill();
}

// Once it is cut off from its clients and its disk, the server is shut down to free its memory.
void Machine::kill() {
  if (!is_up()) return;
  timeline_.trace("{} is gone", address_);
  for (const auto& pipe : process_->pipes) pipe->reset();
  set_fault(store::SimulatedStore::Fault::stalled);
  process_->node.stop_playing();
  process_->node.dismiss_everyone({});
  process_->drain();
  services().on_every_worker(
      [](server::Worker& worker) { worker.for_each_client(&server::Member::hang_up); });
  process_->drain();
  timeline_.require(services().connections.total() == 0, "a connection outlived its server");
  process_.reset();
}

void Machine::set_fault(store::SimulatedStore::Fault fault) {
  if (is_up() && process_->disk) process_->disk->set_fault(fault);
}

std::shared_ptr<Pipe> Machine::connect(const server::net::Peer& from) {
  if (!is_up()) return nullptr;
  const auto pipe = process_->pipes.emplace_back(std::make_shared<Pipe>(timeline_));
  const server::net::Descriptor descriptor{static_cast<int>(process_->pipes.size()) - 1};
  const bool is_taken =
      process_->node.accept(descriptor, from, {.most_message_bytes = most_request_bytes});
  return is_taken ? pipe : nullptr;
}

}  // namespace wreckon::simulation
