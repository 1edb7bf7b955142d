#pragma once

#include <stdexcept>
#include <unordered_set>

#include "ledger.hpp"
#include "worker.hpp"

namespace wreckon::store {

/// Another node has closed this node's log, and is taking its matches.
class Sealed : public std::runtime_error {
 public:
  Sealed() : std::runtime_error("the fleet took this node for dead") {}
};

/// The writing half of a journal. One thread gathers the changes of all matches into a commit, has
/// it written, however many tries that takes, and then reports them done.
class DurableJournal : public Journal {
 public:
  void create(std::string match, Checkpoint first, Answer<bool> created) override;
  void note(const Lease& lease, std::string bytes, Done done) final;
  void checkpoint(const Lease& lease, Checkpoint checkpoint, Done done) final;
  void close(const Lease& lease, Done done) final;
  void blame(const Lease& lease, Done done) final;
  void add_token(std::string token_hash, Player player, Done done) final;
  void revoke_tokens(std::string player, Done done) final;
  void back_up(std::filesystem::path file, Answer<std::optional<std::string>> answer) final;

 protected:
  /// Writes may fail for as long as `patience` before the server is told to pause.
  DurableJournal(Options options, Clock::duration patience)
      : options_(std::move(options)), patience_(patience) {}

  /// Makes the commit durable, and marks the bids that won. After Sealed, the next commit starts a
  /// new log. After any other exception, whose text players see, it is given the same one again.
  virtual void write(Commit& commit) = 0;

  /// Before `start_writing`: takes up the matches of a stored log.
  void resume(MatchRecords matches, const LogExtent& log,
              const std::function<Content(const std::string& hash)>& load_content);
  /// `tick` runs on the writing thread.
  void start_writing(Worker::Task tick = {}, Clock::duration interval = std::chrono::hours(1));
  void stop_writing() { writer_.stop(); }
  /// Waits for any backup that is being taken.
  void stop_copying() { copier_.stop(); }

  void bid(Bid bid);
  /// Takes the matches from the server, for the next commit to leave to other nodes.
  void release(std::vector<std::string> matches);
  /// Makes any other change, on the writing thread.
  void change(std::function<void(Ledger&)> change, Done done = {});
  /// Whether the server has been given the match, and still has it.
  bool has_adopted(const std::string& match) const;
  std::size_t adopted_count() const;
  std::vector<std::string> adopted_matches() const;

  Events events_;

 private:
  struct Waiter {
    Done done;
    bool needs_lease = false;
  };

  template <class Change>
  void change_match(const Lease& lease, Done done, Change change);
  void bound_history(const std::string& match, std::string& addition) const;
  void close_now(const std::string& match, bool set_aside);
  void commit_and_gather();
  void commit();
  bool write_until_done(Commit& commit);
  void settle(Bid& bid);
  void adopt(const std::string& match, const std::function<std::vector<Content>()>& load_content,
             bool is_new);
  void lose_every_match(Commit& unwritten);
  void set_paused(const std::optional<std::string>& why);

  const Options options_;
  const Clock::duration patience_;
  Ledger ledger_;
  std::vector<Waiter> waiters_;
  bool paused_ = false;
  bool gave_up_ = false;

  mutable std::mutex adopted_mutex_;
  std::unordered_set<std::string> adopted_;

  Worker writer_;
  Worker copier_;
};

}  // namespace wreckon::store
