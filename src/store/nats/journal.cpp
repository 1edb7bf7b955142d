#include <spdlog/spdlog.h>

#include <utility>

#include "durable_journal.hpp"
#include "nats/bequest.hpp"
#include "nats/clerk.hpp"
#include "nats/committer.hpp"
#include "nats/janitor.hpp"
#include "nats/open.hpp"
#include "nats/placement.hpp"
#include "nats/succession.hpp"
#include "notify.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {
namespace {

constexpr auto outage_before_pause = std::chrono::seconds(1);
constexpr auto trim_interval = std::chrono::seconds(2);
constexpr auto tidy_interval = std::chrono::minutes(1);
constexpr auto renewal_interval = std::chrono::minutes(10);
constexpr auto longest_hand_over = std::chrono::seconds(5);
constexpr auto hand_over_poll_interval = std::chrono::milliseconds(50);

struct Announcement {
  std::string from;  ///< a mailbox
  std::string message;
};
BOOST_DESCRIBE_STRUCT(Announcement, (), (from, message))

class FleetJournal final : public DurableJournal {
 public:
  explicit FleetJournal(const Options& options)
      : DurableJournal(options, outage_before_pause), fleet_(options) {
    fleet_.streams.establish(options);
  }
  ~FleetJournal() override {
    try {
      stop();
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
  }

  void start(Address self, Events events) override {
    events_ = std::move(events);
    fleet_.roster.set_address(std::move(self));
    is_started_ = true;
    start_writing([this] { renew(); }, renewal_interval);
    placement_.start();
    clerk_.start();
    beats_ = listen<Beat>("beats", [this](Beat heard) {
      if (fleet_.roster.hear(std::move(heard))) beat();  // so that a newcomer knows us at once
    });
    announcements_ = listen<Announcement>("announcements", [this](const Announcement& heard) {
      if (heard.from != fleet_.roster.self().mailbox) notify(events_.heard, heard.message);
    });
    calls_to_rebalance_ = listen<bool>(
        "rebalance", [this](bool /*unused*/) { lookout_.post([this] { shed_excess(); }); });
    pulse_.start("fleet-pulse", {.tick = [this] { beat(); }, .interval = beat_interval});
    lookout_.start("fleet-lookout", {.tick = [this] { look_out(); }, .interval = beat_interval});
    janitor_.start("fleet-janitor", {.tick = [this] { clean_up(); }, .interval = trim_interval});
    spdlog::info("joined the fleet \"{}\" as node {}", fleet_.options.nats.fleet,
                 fleet_.roster.self().node);
  }

  std::optional<Address> stop() override {
    if (!std::exchange(is_started_, false)) return std::nullopt;
    fleet_.roster.begin_leaving();
    beat();
    announcements_.reset();
    calls_to_rebalance_.reset();
    placement_.stop();
    clerk_.stop();
    lookout_.stop();
    stop_writing();
    hand_over();
    janitor_.stop();
    pulse_.stop();
    beats_.reset();
    const auto others = nodes();
    stop_copying();
    return others.empty() ? std::nullopt : std::optional(others.front());
  }

  void create(std::string match, Checkpoint first, Answer<bool> created) override {
    if (!is_plain_name(match)) throw std::invalid_argument("a match's id must be a plain name");
    const Bid opening = first_bid(std::move(match), std::move(first), std::move(created));
    const auto lighter = fleet_.roster.take_lightest();
    if (!lighter) return bid(opening);
    change([content = opening.content](Ledger& ledger) { ledger.keep(content); },
           [this, opening, to = *lighter] { placement_.offer(opening, to); });
  }

  void find_token(std::string token_hash, Answer<std::optional<Player>> answer) override {
    clerk_.find_token(std::move(token_hash), std::move(answer));
  }
  void locate(std::string match, Answer<Whereabouts> answer) override {
    clerk_.locate(std::move(match), std::move(answer));
  }
  void list_elsewhere(const ListQuery& query,
                      const Answer<std::vector<ListedMatch>>& answer) override {
    clerk_.list(query, answer);
  }

  std::vector<Address> nodes() const override {
    std::vector<Address> addresses;
    for (Beat& live : fleet_.roster.live()) addresses.push_back(std::move(live.address));
    return addresses;
  }

  void announce(const std::string& message) override {
    pulse_.post([this, message] {
      fleet_.connection.publish(fleet_.subject("announcements"),
                                encode(Announcement{fleet_.roster.self().mailbox, message}));
    });
  }

  void rebalance() override {
    pulse_.post([this] { fleet_.connection.publish(fleet_.subject("rebalance"), encode(true)); });
  }

 private:
  void write(Commit& commit) override { committer_.write(commit); }

  template <class T>
  std::unique_ptr<Subscription> listen(const std::string& name,
                                       const std::function<void(T)>& handle) {
    const auto receive = [handle](std::string_view subject, std::string_view body) {
      try {
        handle(decode<T>(body));
      } catch (const std::exception& error) {
        spdlog::warn("ignored a message on {}: {}", subject, error.what());
      }
    };
    return fleet_.connection.subscribe(fleet_.subject(name), receive);
  }

  void beat() {
    Beat self = fleet_.roster.self();
    self.matches = adopted_count();
    fleet_.connection.publish(fleet_.subject("beats"), encode(self));
  }

  void look_out() {
    try {
      succession_.look();
      // After a long absence, the notice that this node was sealed may have come and gone.
      const auto now = Clock::now();
      const bool was_away = now - std::exchange(looked_at_, now) > dead_after;
      if (was_away || fleet_.directory.is_sealed(fleet_.roster.self().node)) check_fence();
    } catch (const std::exception& error) {
      spdlog::debug("cannot watch the fleet: {}", error.what());
      check_fence();
    }
  }

  void shed_excess() {
    auto excess = excess_of(adopted_matches(), fleet_.roster.self().node, fleet_.roster.live());
    if (!excess.empty()) spdlog::info("matches given to lighter nodes: {}", excess.size());
    release(std::move(excess));
  }

  /// Writes an empty log entry, so that even an idle node finds that it is sealed or cut off.
  void check_fence() {
    if (is_checking_fence_.exchange(true)) return;
    change([](Ledger& ledger) { ledger.insist_on_entry(); },
           [this] { is_checking_fence_ = false; });
  }

  /// JetStream remembers every erased message that follows a stream's first, so what lasts is
  /// written again now and then.
  void renew() {
    change([this](Ledger& ledger) {
      committer_.announce_again();
      ledger.renew();
    });
  }

  void clean_up() {
    try {
      committer_.trim();
      if (Clock::now() - tidied_at_ < tidy_interval) return;
      tidy_fleet(fleet_, unix_seconds());
      tidied_at_ = Clock::now();
    } catch (const std::exception& error) {
      spdlog::debug("cannot tidy the streams: {}", error.what());
    }
  }

  /// Seals its own log, so that the others take its matches as they would a dead node's.
  void hand_over() {
    const std::string self = fleet_.roster.self().node;
    try {
      retire_node(fleet_, self);
      for (const auto deadline = Clock::now() + longest_hand_over;
           !fleet_.roster.live().empty() && Clock::now() < deadline;) {
        fleet_.directory.catch_up();
        if (fleet_.directory.claims_of(self).empty()) return;
        std::this_thread::sleep_for(hand_over_poll_interval);
      }
    } catch (const std::exception& error) {
      spdlog::warn("cannot hand over, so the fleet will take over later: {}", error.what());
    }
  }

  Fleet fleet_;
  Committer committer_{fleet_};
  Succession succession_{fleet_, [this](Bid next) { bid(std::move(next)); }};
  Placement placement_{fleet_, [this](Bid next) { bid(std::move(next)); }};
  Clerk clerk_{fleet_, [this](const std::string& match) { return has_adopted(match); }};

  bool is_started_ = false;
  std::atomic<bool> is_checking_fence_ = false;
  Clock::time_point looked_at_ = Clock::now();
  Clock::time_point tidied_at_ = Clock::now();
  std::unique_ptr<Subscription> beats_;
  std::unique_ptr<Subscription> announcements_;
  std::unique_ptr<Subscription> calls_to_rebalance_;
  Worker pulse_;  // never waits for an answer, so that the beat goes on through any delay
  Worker lookout_;
  Worker janitor_;
};

}  // namespace

std::unique_ptr<Journal> open_journal(const Options& options) {
  return std::make_unique<FleetJournal>(options);
}

}  // namespace wreckon::store::nats
