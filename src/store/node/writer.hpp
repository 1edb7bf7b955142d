#pragma once

#include "node/ledger.hpp"
#include "node/node_state.hpp"

namespace wreckon::store {

/// One change within a commit.
struct Write {
  /// Runs in the commit's transaction, again on each try, and is given this node's name.
  std::function<void(Database&, const std::string& node)> apply;
  Journal::Done done;
  /// If the node is fenced first, the write moves to the next epoch, or else `dropped` is called.
  bool outlives_epoch = false;
  Journal::Done dropped;
};

/// Asks a node to give some of its matches to another.
struct GiveAway {
  std::string node;
  int matches = 0;
};
BOOST_DESCRIBE_STRUCT(GiveAway, (), (node, matches))

/// Gathers the changes of all matches into a commit, has it written exactly once however many tries
/// that takes, and then reports them done. The same commit takes the matches and messages that wait
/// for this node.
class Writer {
 public:
  Writer(NodeState& state, StepRunner& runner, Database& database)
      : state_(state), database_(database), inbox_(runner) {}

  // Any thread may call these.
  void create(std::string match, MatchRecord record, std::vector<Content> content,
              const Journal::Answer<Creation>& answer);
  void note(const Lease& lease, std::string bytes, Journal::Done done);
  void checkpoint(const Lease& lease, PackedCheckpoint checkpoint, Journal::Done done);
  void close(const Lease& lease, std::optional<Report> result, Journal::Done done);
  void blame(const Lease& lease, Journal::Done done);
  void acknowledge(const Lease& lease, std::string message_id);
  void write(Write write);
  /// Has the next commit take what waits for this node. That also finds out if it is fenced.
  void collect();

  /// Joins, and takes the matches that no node holds. Throws only Unusable.
  void start();
  Clock::time_point step();
  /// Commits what is waiting, without waiting for a fault to pass. Returns whether it did.
  bool finish();

 private:
  struct Commit {
    LogEntry entry;
    std::vector<Write> writes;
    bool collects = false;
    MatchRecords taken;
    std::vector<Delivery> deliveries;
  };

  template <class Change>
  void change_match(const Lease& lease, Journal::Done done, Change change);
  bool gather();
  bool try_commit();
  void join();
  Fence write_commit(Commit& commit);
  void report(Commit& commit);
  void adopt(const std::string& match, MatchRecord record);
  void deliver(const Delivery& delivery);
  void add_report(const std::string& match, Report report);
  void close_now(const std::string& match, bool set_aside);
  void lose(const Lease& lease);
  void leave_epoch(Commit& unwritten);

  NodeState& state_;
  Database& database_;
  Inbox<std::function<void()>> inbox_;
  std::atomic<int> times_fenced_ = 0;

  std::string node_ = state_.roster->self().node;
  std::string earlier_node_;
  bool has_joined_ = false;
  Ledger ledger_{state_.retention};
  /// Lately used, so that each new match does not read its map again. Null if damaged.
  std::map<std::string, std::shared_ptr<const std::string>> content_;
  std::vector<Write> writes_;
  bool collects_ = true;
  std::int64_t last_report_us_ = 0;
  std::optional<Commit> unwritten_;
  int failed_tries_ = 0;
  std::exception_ptr refusal_;
  Clock::time_point not_before_;
};

}  // namespace wreckon::store
