#include "node/reader.hpp"
#include "node/upkeep.hpp"
#include "node/writer.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store {
namespace {

// Long enough for a takeover, so that a client who asks during one is simply answered late.
constexpr std::chrono::seconds longest_search{4};
constexpr std::chrono::seconds longest_wait_for_recipients{5};

/// One node of a journal in a database: each call becomes a write or a lookup.
class SqlJournal final : public Journal {
 public:
  SqlJournal(std::unique_ptr<Platform> platform, bool is_fleet, const Retention& retention)
      : platform_(std::move(platform)), state_{*platform_, is_fleet, retention} {}
  ~SqlJournal() override {
    for (StepRunner* runner : {writing_.get(), reading_.get(), tidying_.get(), copying_.get()}) {
      runner->stop();
    }
  }

  void start(Address self, Events events) override {
    state_.events = std::move(events);
    state_.roster->set_address(std::move(self));
    writer_.start();
    reader_.step();  // so that it knows the other nodes from the first
    is_running_ = true;
    reading_->start([this] { return reader_.step(); });
    copying_->start([this] {
      for (const auto& copy : backups_.take()) copy();
      return never;
    });
    // SQLite has one writer at a time. In a fleet, a takeover must not hold up commits.
    if (state_.is_fleet) tidying_->start([this] { return upkeep_.step(); });
    writing_->start([this] {
      const auto next = writer_.step();
      return state_.is_fleet ? next : std::min(next, upkeep_.step());
    });
  }

  std::optional<Address> stop() override {
    if (!std::exchange(is_running_, false)) return std::nullopt;
    state_.roster->begin_leaving();
    tidying_->stop();
    writing_->stop();
    const bool is_committed = writer_.finish();
    const std::string node = state_.roster->self().node;
    if (is_committed && state_.is_fleet) hand_over(node);
    reading_->stop();
    copying_->stop();
    const auto others = nodes();
    return others.empty() ? std::nullopt : std::optional(others.front());
  }

  void create(std::string match, std::string owner, Checkpoint first,
              Answer<Creation> answer) override {
    PackedCheckpoint packed(std::move(first));
    MatchRecord record{.created_s = std::chrono::system_clock::to_time_t(platform_->date()),
                       .owner = std::move(owner)};
    apply_change(record, packed);
    writer_.create(std::move(match), std::move(record), std::move(packed.content), answer);
  }
  void note(const Lease& lease, std::string bytes, Done done) override {
    writer_.note(lease, std::move(bytes), std::move(done));
  }
  void checkpoint(const Lease& lease, Checkpoint checkpoint, Done done) override {
    // Compressed here, since the caller's cache holds the bytes, and there are several callers.
    writer_.checkpoint(lease, PackedCheckpoint(std::move(checkpoint)), std::move(done));
  }
  void close(const Lease& lease, Done done) override { writer_.close(lease, {}, std::move(done)); }
  void close_unfinished(const Lease& lease, Report result) override {
    writer_.close(lease, std::move(result), {});
  }
  void blame(const Lease& lease, Done done) override { writer_.blame(lease, std::move(done)); }

  void add_token(std::string token_hash, Player player, Done done) override {
    const auto add = [=, this](Database& database, const std::string& node) {
      insert_token(database, {token_hash, player, state_.journal_time_s()}, node);
    };
    writer_.write({add, std::move(done), true});
  }

  void find_token(std::string token_hash, Answer<std::optional<Player>> answer) override {
    reader_.look_up({[=, this](Database& database) {
      const auto token = read_token(database, token_hash);
      if (token) record_use(*token);
      answer(token ? std::optional(token->player) : std::nullopt);
      return true;
    }});
  }

  void revoke_tokens(std::string player, Done done) override {
    const auto revoke = [=](Database& database, auto& /*node*/) {
      delete_tokens_of(database, player);
    };
    writer_.write({revoke, std::move(done), true});
  }

  void locate(std::string match, Answer<Whereabouts> answer) override {
    using enum Whereabouts::Kind;
    if (state_.adopted->contains(match)) return answer({here});
    if (!state_.is_fleet) return answer({unknown});
    const auto search = [=, this](Database& database) {
      const Whereabouts found = whereabouts_of(database, match);
      if (found.kind != unavailable) answer(found);
      return found.kind != unavailable;
    };
    reader_.look_up(
        {search, platform_->now() + longest_search, [answer] { answer({unavailable}); }});
  }

  void find_closed(std::string match, Answer<ClosedMatch> answer) override {
    const auto search = [=](Database& database) {
      if (node_of_match(database, match)) return false;  // it is on its way to being closed
      answer(read_closed_match(database, match));
      return true;
    };
    reader_.look_up({search, platform_->now() + longest_search, [] {}});
  }

  void read_results(ResultQuery query, Answer<std::optional<ResultPage>> answer) override {
    ask_upkeep(answer, [query](Database& database) { return page_results(database, query); });
  }

  void exchange_reports(ReportExchange exchange,
                        Answer<std::optional<std::vector<Report>>> answer) override {
    ask_upkeep(answer, [this, exchange = std::move(exchange)](Database& database) {
      const std::string node = state_.roster->self().node;
      return store::exchange_reports(database, exchange, node);
    });
  }

  void sign_in(std::string player, Answer<bool> answer) override {
    if (!state_.is_fleet) return answer(true);
    const auto has_token = std::make_shared<bool>();
    const auto move = [=, id = new_message_id()](Database& database, const std::string& node) {
      *has_token = move_player(database, player, node, id);
    };
    writer_.write(
        {.apply = move, .done = [=] { answer(*has_token); }, .dropped = [=] { answer(false); }});
  }

  void list_fleet(ListQuery query, Answer<std::vector<ListedMatch>> answer) override {
    reader_.look_up({[=](Database& database) {
      answer(list_matches(database, query));
      return true;
    }});
  }

  std::vector<Address> nodes() const override {
    std::vector<Address> addresses;
    if (!state_.is_fleet) return addresses;
    for (NodeRow& live : state_.roster->live()) addresses.push_back(std::move(live.address));
    return addresses;
  }

  void send(Recipients to, std::string body, Answer<std::size_t> answer) override {
    const std::string id = new_message_id();
    const auto count = std::make_shared<std::size_t>();
    const auto post = [to, count, message = Message{id, std::move(body)}](Database& database,
                                                                          const std::string& node) {
      *count = post_message(database, node, to, message);
    };
    writer_.write(
        {post, [=, this] { await_recipients(id, [=] { notify(answer, *count); }); }, true});
    if (to.kind != Recipients::Kind::other_nodes) writer_.collect();
  }

  void acknowledge(const Lease& lease, std::string message_id) override {
    writer_.acknowledge(lease, std::move(message_id));
  }

  void rebalance() override {
    writer_.write({[this](Database& database, auto& /*node*/) {
      std::vector<NodeRow> live = state_.roster->live();
      for (NodeRow& row : live) row.matches = count_matches_of(database, row.node);
      for (const auto& [pair, matches] : plan_rebalance(live)) {
        const Message message{new_message_id(), encode(GiveAway{pair.second, matches})};
        post_to_node(database, {MessageKind::give_away, pair.first, message});
      }
    }});
  }

  void back_up(std::filesystem::path file, Answer<std::optional<std::string>> answer) override {
    backups_.push([=, this] {
      try {
        platform_->back_up(file);
      } catch (const std::exception& error) {
        return answer(error.what());
      }
      answer(std::nullopt);
    });
  }

 private:
  std::unique_ptr<Database> connect(Purpose purpose) {
    return platform_->connect(purpose, [this, purpose] {
      if (purpose != Purpose::upkeep) state_.health->pause(purpose);
    });
  }

  template <class T, class Work>
  void ask_upkeep(const Answer<std::optional<T>>& answer, const Work& work) {
    const auto outcome = std::make_shared<std::optional<T>>();
    upkeep_.submit({[outcome, work](Database& database) { *outcome = work(database); },
                    [outcome, answer](bool is_committed) {
                      answer(is_committed ? std::move(*outcome) : std::nullopt);
                    }});
  }

  /// Only now and then, which costs a token at most 1% of its life.
  void record_use(const StoredToken& token) {
    const std::int64_t now_s = state_.journal_time_s();
    if (now_s - token.used_s <= state_.retention.unused_token_age.count() / 100) return;
    writer_.write({[hash = token.hash, now_s](Database& database, auto& /*node*/) {
      record_token_use(database, hash, now_s);
    }});
  }

  Whereabouts whereabouts_of(Database& database, const std::string& match) {
    using enum Whereabouts::Kind;
    if (state_.adopted->contains(match)) return {here};
    const auto node = node_of_match(database, match);
    if (!node) return {unknown};
    if (*node == state_.roster->self().node) {
      writer_.collect();
      return {unavailable};
    }
    const std::vector<NodeRow> live = state_.roster->live();
    const auto holder = std::ranges::find(live, *node, &NodeRow::node);
    return holder == live.end() ? Whereabouts{unavailable}
                                : Whereabouts{elsewhere, holder->address};
  }

  /// This node's are in order, and those of different nodes roughly so.
  std::string new_message_id() {
    const std::lock_guard lock(message_mutex_);
    last_message_ = std::max(last_message_ + 1, platform_->date().time_since_epoch().count());
    return fmt::format("{:016x}-{}", last_message_, platform_->process_name());
  }

  void await_recipients(const std::string& id, const Done& done) {
    const auto check = [=](Database& database) {
      if (is_message_pending(database, id)) return false;
      done();
      return true;
    };
    reader_.look_up({check, platform_->now() + longest_wait_for_recipients, done});
  }

  void hand_over(const std::string& node) {
    try {
      writer_database_->transaction(Database::Mode::write, [&] {
        retire_node(*writer_database_, node);
        state_.place_orphans(*writer_database_);
      });
    } catch (const std::runtime_error& error) {
      spdlog::warn("cannot hand over, so the fleet will take over later: {}", error.what());
    }
  }

  const std::unique_ptr<Platform> platform_;
  NodeState state_;
  const std::unique_ptr<Database> writer_database_ = connect(Purpose::writer);
  const std::unique_ptr<Database> reader_database_ = connect(Purpose::reader);
  const std::unique_ptr<Database> upkeep_database_ =
      state_.is_fleet ? connect(Purpose::upkeep) : nullptr;
  const std::unique_ptr<StepRunner> writing_ = platform_->make_runner("journal");
  const std::unique_ptr<StepRunner> reading_ = platform_->make_runner("journal-read");
  const std::unique_ptr<StepRunner> tidying_ = platform_->make_runner("journal-upkeep");
  const std::unique_ptr<StepRunner> copying_ = platform_->make_runner("journal-backup");

  Writer writer_{state_, *writing_, *writer_database_};
  Reader reader_{state_, *reading_, *reader_database_, writer_, *tidying_};
  Upkeep upkeep_{state_, state_.is_fleet ? *tidying_ : *writing_,
                 state_.is_fleet ? *upkeep_database_ : *writer_database_};
  Inbox<std::function<void()>> backups_{*copying_};
  std::mutex message_mutex_;
  std::int64_t last_message_ = 0;
  bool is_running_ = false;
};

}  // namespace

std::unique_ptr<Journal> open_sql_journal(std::unique_ptr<Platform> platform, bool is_fleet,
                                          const Retention& retention) {
  return std::make_unique<SqlJournal>(std::move(platform), is_fleet, retention);
}

}  // namespace wreckon::store
