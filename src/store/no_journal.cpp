#include <mutex>
#include <unordered_map>

#include "notify.hpp"
#include "platform.hpp"
#include "sql/engines.hpp"
#include "tables/tables.hpp"

namespace wreckon::store {
namespace {

/// Keeps only the ids of open matches, as many tokens as their players may need, and the latest
/// reports, all in memory.
class NoJournal final : public Journal {
 public:
  explicit NoJournal(const Retention& retention) : unused_age_(retention.unused_token_age) {}

  void start(Address /*self*/, Events events) override { events_ = std::move(events); }
  std::optional<Address> stop() override { return std::nullopt; }

  void create(std::string match, std::string owner, Checkpoint first,
              Answer<Creation> answer) override {
    const bool is_new = locked([&] { return owners_.try_emplace(match, owner).second; });
    if (is_new) {
      notify(events_.adopted,
             AdoptedMatch{{match}, std::move(first.state), {}, first.content, true});
    }
    notify(answer, is_new ? Creation::created : Creation::exists);
  }
  void note(const Lease& /*lease*/, std::string /*bytes*/, Done done) override { notify(done); }
  void checkpoint(const Lease& lease, Checkpoint next, Done done) override {
    for (Report& report : next.reports) add_report(lease.match, std::move(report));
    notify(done);
  }
  void blame(const Lease& /*lease*/, Done done) override { notify(done); }
  void close_unfinished(const Lease& lease, Report result) override {
    add_report(lease.match, std::move(result));
    close(lease, {});
  }
  void close(const Lease& lease, Done done) override {
    locked([&] { owners_.erase(lease.match); });
    notify(done);
  }

  void add_token(std::string token_hash, Player player, Done done) override {
    constexpr std::int64_t spare_tokens = 5000;
    constexpr std::int64_t tokens_per_match = 64;
    locked([&] {
      insert_token(*memory_, {token_hash, player, ticks()}, "");
      const auto most = spare_tokens + tokens_per_match * std::ssize(owners_);
      if (memory_->number("SELECT count(*) FROM tokens") <= most) return;
      memory_->run("DELETE FROM tokens WHERE used_s = (SELECT min(used_s) FROM tokens)");
    });
    notify(done);
  }
  void find_token(std::string token_hash, Answer<std::optional<Player>> answer) override {
    answer(locked([&]() -> std::optional<Player> {
      const auto token = read_token(*memory_, token_hash);
      if (!token || Clock::duration(ticks() - token->used_s) > unused_age_) return std::nullopt;
      record_token_use(*memory_, token_hash, ticks());
      return token->player;
    }));
  }
  void revoke_tokens(std::string player, Done done) override {
    locked([&] { delete_tokens_of(*memory_, player); });
    notify(done);
  }

  void locate(std::string match, Answer<Whereabouts> answer) override {
    const bool here = locked([&] { return owners_.contains(match); });
    answer({here ? Whereabouts::Kind::here : Whereabouts::Kind::unknown});
  }
  void find_closed(std::string match, Answer<ClosedMatch> answer) override {
    answer(locked([&] { return read_closed_match(*memory_, match); }));
  }
  void read_results(ResultQuery query, Answer<std::optional<ResultPage>> answer) override {
    answer(locked([&] { return page_results(*memory_, query); }));
  }
  void exchange_reports(ReportExchange exchange,
                        Answer<std::optional<std::vector<Report>>> answer) override {
    answer(locked([&] { return store::exchange_reports(*memory_, exchange, ""); }));
  }
  void back_up(std::filesystem::path /*file*/, Answer<std::optional<std::string>> answer) override {
    answer("there is nothing to back up: the server runs with --state none");
  }

 private:
  /// Finer than seconds, so that one token is always the one that was used longest ago.
  static std::int64_t ticks() { return Clock::now().time_since_epoch().count(); }

  void add_report(const std::string& match, Report report) {
    report.date_us = microseconds_of(std::chrono::system_clock::now());
    locked([&] {
      const auto owner = owners_.find(match);
      if (owner == owners_.end())
        return;  // as in a journal, a match that is not held writes nothing
      memory_->transaction(Database::Mode::write, [&] {
        insert_report(*memory_, match, owner->second, report);
        sweep_reports(*memory_, {.closed_match_bytes = 0});
      });
    });
    notify(events_.reported);
  }

  template <class Work>
  std::invoke_result_t<Work> locked(Work work) {
    const std::lock_guard lock(mutex_);
    return work();
  }

  const std::chrono::seconds unused_age_;
  Events events_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::string> owners_;  ///< of open matches
  const std::unique_ptr<Database> memory_ = open_in_memory();
};

}  // namespace

std::unique_ptr<Journal> open_no_journal(const Retention& retention) {
  return std::make_unique<NoJournal>(retention);
}

}  // namespace wreckon::store
