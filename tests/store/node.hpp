#pragma once

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "sql/database.hpp"
#include "wreckon/store/archive.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::store::test {

inline constexpr auto patience = std::chrono::seconds(60);

/// Throws if the condition does not come to hold.
void wait_until(const std::function<bool()>& condition);

/// A callback that can be waited for.
template <class T = void>
class Reply {
 public:
  template <class... Value>
  void operator()(Value... value) const {
    promise_->set_value(std::move(value)...);
  }
  bool has_come(std::chrono::seconds wait = {}) const {
    return future_.wait_for(wait) == std::future_status::ready;
  }
  T get() const {
    if (!has_come(patience)) throw std::runtime_error("the journal did not answer");
    return future_.get();
  }

 private:
  std::shared_ptr<std::promise<T>> promise_ = std::make_shared<std::promise<T>>();
  std::shared_future<T> future_ = promise_->get_future();
};

/// A started journal, with what it has told its server. Its calls wait for their answers.
class Node {
 public:
  explicit Node(const Options& options, const std::string& address = "here:1");
  ~Node() { journal->stop(); }

  bool create(const std::string& match, Checkpoint first, const std::string& owner = "");
  /// Creates a match on a node that is alone.
  Lease open(const std::string& match, Checkpoint first = {"state"}, const std::string& owner = "");
  void note(const Lease& lease, const std::string& bytes);
  void checkpoint(const Lease& lease, Checkpoint checkpoint);
  void close(const Lease& lease);
  void blame(const Lease& lease);
  void add_token(const std::string& hash, const Player& player);
  void revoke_tokens(const std::string& player);
  /// Empty if the token is no good.
  std::string player_of(const std::string& hash);
  bool sign_in(const std::string& player);
  std::size_t send(const Recipients& to, const std::string& body);
  Whereabouts locate(const std::string& match);
  std::vector<std::string> list(const ListQuery& query);

  /// Waits until it holds the match.
  AdoptedMatch adopted(const std::string& match);
  std::size_t held();
  /// Messages, as "match: body" or "body", and players who were displaced, as "-player".
  std::vector<std::string> heard();

  std::atomic<bool> is_paused = false;
  std::atomic<bool> was_fenced = false;
  std::atomic<bool> acknowledges = true;

 private:
  std::mutex mutex_;
  std::map<std::string, AdoptedMatch> held_;
  std::vector<std::string> heard_;

 public:
  std::unique_ptr<Journal> journal;
};

struct ScratchFolder {
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path path;
};

/// An empty journal of either kind.
struct Place {
  /// "sqlite" or "postgres".
  explicit Place(const std::string& kind);

  /// A connection of the test's own, to look behind the journal.
  std::unique_ptr<Database> database() const;

  ScratchFolder folder;
  Options options;
};

#define EITHER_JOURNAL GENERATE(as<std::string>{}, "sqlite", "postgres")

Content content_of(std::string bytes);
/// Bytes that do not compress.
std::string noise(std::size_t size, std::uint64_t seed);
std::vector<std::string> history_of(const Options& options, const std::string& match);
std::map<std::string, StoredMatch> stored_matches(const Options& options);

}  // namespace wreckon::store::test
