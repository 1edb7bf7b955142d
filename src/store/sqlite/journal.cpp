#include <spdlog/spdlog.h>

#include <algorithm>
#include <csignal>

#include "durable_journal.hpp"
#include "sqlite/files.hpp"
#include "sqlite/open.hpp"
#include "sqlite/tables.hpp"
#include "token_use.hpp"

namespace wreckon::store::sqlite {
namespace {

constexpr std::chrono::seconds longest_sweep_interval{60};
constexpr std::chrono::seconds read_retry_interval{1};

class SqliteJournal final : public DurableJournal {
 public:
  explicit SqliteJournal(const Options& options)
      : DurableJournal(options, Clock::duration::zero()),
        retention_(options.retention),
        folder_(options.folder),
        writing_(open_tables(folder_.journal_file(), Database::Access::write)),
        reading_(open_tables(folder_.journal_file(), Database::Access::read)) {
    // A limit on file size is a full disk like any other, and no reason to die.
    std::signal(SIGXFSZ, SIG_IGN);
  }
  ~SqliteJournal() override { stop(); }

  void start(Address /*self*/, Events events) override {
    events_ = std::move(events);
    StoredLog log = read_log(writing_);
    std::unordered_map<std::string, std::shared_ptr<const std::string>> loaded;
    resume(std::move(log.open_matches), log.extent, [&](const std::string& hash) {
      auto& bytes = loaded[hash];
      if (!bytes) bytes = std::make_shared<std::string>(read_content(writing_, hash));
      return Content{hash, bytes};
    });
    start_writing(
        [this] { sweep_in_steps(); },
        std::clamp(retention_.closed_match_age, std::chrono::seconds(1), longest_sweep_interval));
    reader_.start("journal-read", {});
  }

  std::optional<Address> stop() override {
    reader_.stop();
    stop_writing();
    stop_copying();
    return std::nullopt;
  }

  void find_token(std::string token_hash, Answer<std::optional<Player>> answer) override {
    reader_.post([this, hash = std::move(token_hash), answer = std::move(answer)] {
      // To answer "unknown" for a failed read would cost the player their token.
      do {
        try {
          return answer(use_token(hash));
        } catch (const std::runtime_error& error) {
          spdlog::error("cannot read a token from the journal: {}", error.what());
        }
      } while (reader_.rest(read_retry_interval));
    });
  }

  void locate(std::string match, Answer<Whereabouts> answer) override {
    answer({has_adopted(match) ? Whereabouts::Kind::here : Whereabouts::Kind::unknown});
  }

 private:
  void write(Commit& commit) override {
    bool more_to_sweep = false;
    try {
      writing_.in_transaction([&] {
        write_commit(writing_, commit);
        for (const auto& [id, match] : commit.closed) drop_if_oversized(writing_, id, retention_);
        more_to_sweep = !commit.closed.empty() && sweep(writing_, retention_);
      });
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(std::string("the journal cannot be written: ") + error.what());
    }
    if (more_to_sweep) sweep_soon();
  }

  void sweep_soon() {
    change([this](Ledger& /*ledger*/) { sweep_in_steps(); });
  }

  void sweep_in_steps() {
    try {
      writing_.in_transaction([&] {
        if (sweep(writing_, retention_)) sweep_soon();
      });
    } catch (const std::runtime_error& error) {
      spdlog::warn("cannot delete old matches and tokens: {}", error.what());
    }
  }

  std::optional<Player> use_token(const std::string& hash) {
    const std::string fleet_key = fleet_token_key(hash);
    Rows rows = reading_.query(
        "SELECT player, details, used_s, hash FROM tokens WHERE hash IN (?, ?) AND used_s >= ?",
        hash, fleet_key, unix_seconds() - retention_.unused_token_age.count());
    if (!rows.step()) return std::nullopt;
    if (is_worth_recording_use(rows.number(2), retention_)) {
      change([key = std::string(rows.bytes(3))](Ledger& ledger) {
        ledger.change({TokenChange::Kind::use, key});
      });
    }
    return Player{std::string(rows.bytes(0)), std::string(rows.bytes(1))};
  }

  const Retention retention_;
  const StateFolder folder_;
  Database writing_;
  Database reading_;  // its own connection, so that players can come back while the disk is full
  Worker reader_;
};

}  // namespace

std::unique_ptr<Journal> open_journal(const Options& options) {
  return std::make_unique<SqliteJournal>(options);
}

}  // namespace wreckon::store::sqlite
