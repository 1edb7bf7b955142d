#include "simulated_store.hpp"

#include <utility>

#include "compression.hpp"
#include "platform.hpp"
#include "sql/engines.hpp"
#include "tables/tables.hpp"

namespace wreckon::store {
namespace simulated {

using Fault = SimulatedStore::Fault;
using Loop = SimulatedStore::Loop;

/// All nodes share one SQLite connection. No transaction outlasts a step, so they never interleave.
class SimulatedConnection final : public Database {
 public:
  SimulatedConnection(Database& real, const Fault& fault) : real_(real), fault_(fault) {}

  Rows fetch(const char* sql, const std::vector<Parameter>& parameters) override {
    require_reachable();
    return real_.fetch(sql, parameters);
  }
  void submit(const char* sql, const std::vector<Parameter>& parameters) override {
    fetch(sql, parameters);
  }
  void begin(Mode mode) override {
    require_reachable();
    real_.begin(mode);
  }
  void commit() override {
    if (fault_ == Fault::disk_full) throw std::runtime_error("database or disk is full");
    real_.commit();
    if (fault_ == Fault::answer_lost) throw std::runtime_error("the connection broke");
  }
  void roll_back() noexcept override { real_.roll_back(); }

 private:
  void require_reachable() const {
    if (fault_ == Fault::cut_off || fault_ == Fault::stalled) throw std::runtime_error("no answer");
  }

  Database& real_;
  const Fault& fault_;
};

/// What a runner's tasks in the loop refer to, since they may outlive it.
struct Schedule : std::enable_shared_from_this<Schedule> {
  Schedule(const Loop& its_loop, const Fault& its_fault) : loop(its_loop), fault(its_fault) {}

  void run_at(Clock::time_point time) {
    if (!step || time >= due) return;
    due = time;
    loop.run_at(std::max(time, loop.now()), [weak = weak_from_this(), ticket = ++tickets] {
      const auto self = weak.lock();
      if (!self || !self->step || self->tickets != ticket) return;
      self->due = never;
      if (self->fault != Fault::stalled) self->run_at(self->step());
    });
  }

  const Loop& loop;
  const Fault& fault;
  StepRunner::Step step;
  Clock::time_point due = never;
  std::uint64_t tickets = 0;
};

class SimulatedRunner final : public StepRunner {
 public:
  SimulatedRunner(const Loop& loop, const Fault& fault)
      : schedule_(std::make_shared<Schedule>(loop, fault)) {}

  void start(Step step) override {
    schedule_->step = std::move(step);
    wake();
  }
  void wake() override { schedule_->run_at(schedule_->loop.now()); }
  void stop() override { schedule_->step = nullptr; }

 private:
  std::shared_ptr<Schedule> schedule_;
};

class SimulatedPlatform final : public Platform {
 public:
  SimulatedPlatform(const Loop& loop, Database& database, int number)
      : loop_(loop), database_(database), number_(number) {}

  void set_fault(Fault fault) {
    if (std::exchange(fault_, fault) != Fault::stalled) return;
    for (StepRunner* runner : runners_) runner->wake();
  }

  Clock::time_point now() const override { return loop_.now(); }
  std::chrono::system_clock::time_point date() const override {
    return std::chrono::system_clock::time_point(now().time_since_epoch());
  }
  std::string process_name() const override { return "node" + std::to_string(number_); }
  std::unique_ptr<StepRunner> make_runner(const char* /*name*/) override {
    auto runner = std::make_unique<SimulatedRunner>(loop_, fault_);
    runners_.push_back(runner.get());
    return runner;
  }
  std::unique_ptr<Database> connect(Purpose /*purpose*/,
                                    std::function<void()> /*on_delay*/) override {
    return std::make_unique<SimulatedConnection>(database_, fault_);
  }
  void back_up(const std::filesystem::path& /*file*/) override {
    throw std::runtime_error("a simulation has no files");
  }

 private:
  const Loop& loop_;
  Database& database_;
  const int number_;
  Fault fault_ = Fault::none;
  std::vector<StepRunner*> runners_;
};

}  // namespace simulated

struct SimulatedStore::Shared {
  Loop loop;
  bool is_fleet;
  Retention retention;
  std::unique_ptr<Database> database = open_in_memory();
  int processes = 0;
};

class SimulatedStore::Process final : public Node {
 public:
  explicit Process(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {
    auto platform = std::make_unique<simulated::SimulatedPlatform>(
        shared_->loop, *shared_->database, ++shared_->processes);
    platform_ = platform.get();
    journal_ = open_sql_journal(std::move(platform), shared_->is_fleet, shared_->retention);
  }

  Journal& journal() override { return *journal_; }
  void set_fault(Fault fault) override { platform_->set_fault(fault); }

 private:
  std::shared_ptr<Shared> shared_;
  simulated::SimulatedPlatform* platform_;
  std::unique_ptr<Journal> journal_;
};

SimulatedStore::SimulatedStore(Loop loop, bool is_fleet, Retention retention)
    : shared_(new Shared{std::move(loop), is_fleet, retention}) {}

SimulatedStore::~SimulatedStore() = default;

std::unique_ptr<SimulatedStore::Node> SimulatedStore::add_node() {
  return std::make_unique<Process>(shared_);
}

std::unique_ptr<Archive> SimulatedStore::open_archive() {
  static constexpr Fault healthy = Fault::none;
  return open_sql_archive(
      std::make_unique<simulated::SimulatedConnection>(*shared_->database, healthy));
}

std::optional<AdoptedMatch> SimulatedStore::stored(const std::string& match) {
  Database& database = *shared_->database;
  const Rows rows = database.query("SELECT status, node, record FROM matches WHERE id = $1", match);
  if (rows.empty()) return std::nullopt;
  const Row& row = rows.front();
  MatchRecord record = row.bytes(0) == "held" ? read_held_matches(database, row.bytes(1)).at(match)
                                              : read_record(row.bytes(2));
  return AdoptedMatch{{match, record.tenure}, decompress(record.state), std::move(record.notes)};
}

void SimulatedStore::clear() {
  Database& database = *shared_->database;
  static const auto statements = [&] {
    std::vector<std::string> each;
    for (const Row& table : database.query("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
      each.push_back("DELETE FROM " + table.bytes(0));
    }
    return each;
  }();
  for (const std::string& sql : statements) database.run(sql.c_str());
  database.run("INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0)");
  shared_->processes = 0;
}

}  // namespace wreckon::store
