#include "no_journal.hpp"

#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/key.hpp>
#include <boost/multi_index/sequenced_index.hpp>
#include <boost/multi_index_container.hpp>
#include <mutex>
#include <unordered_set>

#include "notify.hpp"

namespace wreckon::store {
namespace {

/// Tokens in memory. When there are too many, the one that was used longest ago makes way.
class TokenCache {
 public:
  explicit TokenCache(std::chrono::seconds unused_age) : unused_age_(unused_age) {}

  void add(std::string hash, Player player) {
    tokens_.get<by_hash>().erase(hash);
    tokens_.push_back({std::move(hash), std::move(player.id), std::move(player.details)});
  }

  void trim(std::size_t open_matches) {
    if (tokens_.size() > spare_tokens + tokens_per_match * open_matches) tokens_.pop_front();
  }

  std::optional<Player> use(const std::string& hash) {
    const auto found = tokens_.get<by_hash>().find(hash);
    if (found == tokens_.get<by_hash>().end()) return std::nullopt;
    if (Clock::now() - found->used > unused_age_) return std::nullopt;
    Player player{found->player, found->details};
    add(hash, player);
    return player;
  }

  void revoke(const std::string& player) { tokens_.get<by_player>().erase(player); }

 private:
  using Clock = std::chrono::steady_clock;
  struct Token {
    std::string hash;
    std::string player;
    std::string details;
    Clock::time_point used = Clock::now();
  };
  static constexpr std::size_t spare_tokens = 5000;
  static constexpr std::size_t tokens_per_match = 64;
  static constexpr int by_hash = 1;
  static constexpr int by_player = 2;

  std::chrono::seconds unused_age_;
  boost::multi_index_container<
      Token, boost::multi_index::indexed_by<
                 boost::multi_index::sequenced<>,
                 boost::multi_index::hashed_unique<boost::multi_index::key<&Token::hash>>,
                 boost::multi_index::hashed_non_unique<boost::multi_index::key<&Token::player>>>>
      tokens_;
};

class NoJournal final : public Journal {
 public:
  explicit NoJournal(const Retention& retention) : tokens_(retention.unused_token_age) {}

  void start(Address /*self*/, Events events) override { events_ = std::move(events); }
  std::optional<Address> stop() override { return std::nullopt; }

  void create(std::string match, std::string /*owner*/, Checkpoint first,
              Answer<Creation> answer) override {
    const bool is_new = locked([&] { return matches_.insert(match).second; });
    if (is_new) {
      notify(events_.adopted, AdoptedMatch{.lease = {std::move(match)},
                                           .state = std::move(first.state),
                                           .content = std::move(first.content),
                                           .is_new = true});
    }
    notify(answer, is_new ? Creation::created : Creation::exists);
  }
  void note(const Lease& /*lease*/, std::string /*bytes*/, Done done) override { notify(done); }
  void checkpoint(const Lease& /*lease*/, Checkpoint /*checkpoint*/, Done done) override {
    notify(done);
  }
  void close(const Lease& lease, Done done) override {
    locked([&] { matches_.erase(lease.match); });
    notify(done);
  }
  void blame(const Lease& /*lease*/, Done done) override { notify(done); }

  void add_token(std::string token_hash, Player player, Done done) override {
    locked([&] {
      tokens_.add(std::move(token_hash), std::move(player));
      tokens_.trim(matches_.size());
    });
    notify(done);
  }
  void find_token(std::string token_hash, Answer<std::optional<Player>> answer) override {
    answer(locked([&] { return tokens_.use(token_hash); }));
  }
  void revoke_tokens(std::string player, Done done) override {
    locked([&] { tokens_.revoke(player); });
    notify(done);
  }

  void locate(std::string match, Answer<Whereabouts> answer) override {
    const bool here = locked([&] { return matches_.contains(match); });
    answer({here ? Whereabouts::Kind::here : Whereabouts::Kind::unknown});
  }
  void back_up(std::filesystem::path /*file*/, Answer<std::optional<std::string>> answer) override {
    answer("there is nothing to back up: the server runs with --state none");
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> locked(Work work) {
    const std::lock_guard lock(mutex_);
    return work();
  }

  Events events_;
  std::mutex mutex_;
  std::unordered_set<std::string> matches_;
  TokenCache tokens_;
};

}  // namespace

std::unique_ptr<Journal> open_no_journal(const Retention& retention) {
  return std::make_unique<NoJournal>(retention);
}

}  // namespace wreckon::store
