#include "quick_play/matchmaker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "matches/creation.hpp"
#include "matches/secrets.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::server {
namespace {

using Applicants = std::vector<Applicant>;

constexpr std::size_t most_open_matches_asked_for = 16;
// A player is sent on by one node only once in this time, so nodes cannot pass them back and forth.
constexpr std::chrono::seconds time_between_redirects{5};
// For this long, the nodes of a fleet draw on one series of ids for matches that are not full.
constexpr std::int64_t id_series_us = 2'000'000;

void answer_all(const Applicants& applicants, const std::string& match,
                const MaybeFailure& refusal) {
  for (const Applicant& applicant : applicants) applicant.answer(match, refusal);
}

MaybeFailure try_again(const std::string& why) {
  return Failure(Refusal("unavailable", why + "; try again"));
}

}  // namespace

/// Those who ask for one setup. It seats them in rounds, and whoever comes during one waits for the
/// next. It belongs to the first worker's loop.
class Matchmaker::Queue {
 public:
  explicit Queue(Services& services) : services_(services), home_(services.workers.front()) {}

  void add(QuickPlaySetupPtr setup, Applicant applicant) {
    setup_ = std::move(setup);
    arrivals_.push_back(std::move(applicant));
    if (!std::exchange(is_in_round_, true)) home_.loop().post([this] { begin_round(); });
  }

 private:
  std::size_t table_size() const { return setup_->wish.setup.players; }

  void begin_round() {
    is_in_round_ = !arrivals_.empty();
    if (!is_in_round_) return;
    take_arrivals();
    const std::string name = quick_play_name(setup_->name);
    if (!services_.is_fleet()) return on_open_matches(services_.directory.named(name));
    services_.journal.list_fleet(
        {.limit = most_open_matches_asked_for, .player = name}, [this, name](const auto& listed) {
          home_.loop().post([this, name, listed] {
            on_open_matches(merge_rows(services_.directory.named(name), listed));
          });
        });
  }

  /// A player who has asked twice has connected again, so only the later request counts.
  void take_arrivals() {
    std::unordered_map<std::string, std::size_t> places;
    for (Applicant& applicant : std::exchange(arrivals_, {})) {
      const auto [place, is_new] = places.try_emplace(applicant.player, unseated_.size());
      if (is_new) {
        unseated_.push_back(std::move(applicant));
      } else {
        std::exchange(unseated_[place->second], std::move(applicant))
            .answer("", try_again("you have asked again"));
      }
    }
  }

  void on_open_matches(std::vector<Row> rows) {
    std::ranges::stable_sort(rows, {}, &Row::created_us);
    open_here_.clear();
    open_elsewhere_.clear();
    for (const Row& row : rows) {
      services_.worker_of(row.id()) != nullptr ? open_here_.push_back(row.id())
                                               : open_elsewhere_.push_back(row.id());
    }
    fill_next_here();
  }

  Applicants take(std::size_t most) {
    const auto end =
        unseated_.begin() + static_cast<std::ptrdiff_t>(std::min(most, unseated_.size()));
    Applicants taken(std::make_move_iterator(unseated_.begin()), std::make_move_iterator(end));
    unseated_.erase(unseated_.begin(), end);
    return taken;
  }

  void fill_next_here() {
    if (unseated_.empty() || open_here_.empty()) return seat_the_rest();
    const std::string id = std::move(open_here_.front());
    open_here_.pop_front();
    Worker* const worker = services_.worker_of(id);
    if (worker == nullptr) return fill_next_here();
    const auto hold_seats = [this, id, table = take(table_size())](Room* room) mutable {
      std::erase_if(table, [&](const Applicant& applicant) {
        const bool is_held =
            room != nullptr && room->seats().hold(applicant.player, applicant.name);
        if (is_held) applicant.answer(id, std::nullopt);
        return is_held;
      });
      home_.loop().post([this, table] {
        unseated_.insert(unseated_.begin(), table.begin(), table.end());
        fill_next_here();
      });
    };
    worker->loop().post([worker, id, hold_seats] { worker->with_room(id, hold_seats); });
  }

  void seat_the_rest() {
    while (unseated_.size() >= table_size()) {
      create(new_id(services_.system), take(table_size()), [] {});
    }
    if (!open_elsewhere_.empty()) send_to(open_elsewhere_.front());
    if (unseated_.empty()) return begin_round();
    // The next round waits, so that it finds this match.
    create(id_for_open_match(), take(table_size()),
           [this] { home_.loop().post([this] { begin_round(); }); });
  }

  void send_to(const std::string& match) {
    const net::Time now = home_.loop().now();
    const auto is_long_ago = [now](net::Time time) { return now - time > time_between_redirects; };
    sweeper_.sweep(sent_at_, is_long_ago);
    std::erase_if(unseated_, [&](const Applicant& applicant) {
      const auto [sent, is_new] = sent_at_.try_emplace(applicant.player, now);
      if (!is_new && !is_long_ago(sent->second)) return false;
      sent->second = now;
      applicant.answer(match, std::nullopt);
      return true;
    });
  }

  /// Two nodes that begin a match at once pick the same id, so one fails, and finds the other's.
  std::string id_for_open_match() {
    if (!services_.is_fleet()) return new_id(services_.system);
    const std::int64_t series = services_.system.unix_time_us() / id_series_us;
    if (std::exchange(id_series_, series) != series) ids_drawn_ = 0;
    return digest(fmt::format("{}\n{}\n{}\n{}", quick_play_creator, setup_->name, series,
                              ids_drawn_++))
        .substr(0, 2 * id_digits);
  }

  /// The match is charged to the first of the table who has room for one more. Throws a Refusal.
  std::pair<std::shared_ptr<Draft>, Owner> draft_for(const std::string& id,
                                                     const Applicants& table) const {
    Arrangement arrangement{.quick_play = setup_->name, .start_after_ms = setup_->wait_ms};
    for (const Applicant& applicant : table) {
      arrangement.holders.push_back(
          {.player = applicant.player, .name = applicant.name, .left = true});
    }
    for (auto payer = table.begin();; ++payer) {
      try {
        return {std::make_shared<Draft>(services_, id, std::string(quick_play_creator),
                                        payer->owner, setup_->wish, arrangement),
                payer->owner};
      } catch (const Refusal&) {
        if (payer + 1 == table.end()) throw;
      }
    }
  }

  /// `done` may be called on any thread.
  void create(const std::string& id, const Applicants& table, const net::Task& done) try {
    const auto [draft, payer] = draft_for(id, table);
    const auto on_stored = [this, id, table, done](store::Creation how) {
      if (how == store::Creation::exists) {
        home_.loop().post([this, table] {
          for (const Applicant& applicant : table) add(setup_, applicant);
        });
      } else {
        const bool is_created = how == store::Creation::created;
        answer_all(table, id,
                   is_created ? std::nullopt : try_again("the match may not have been stored"));
      }
      done();
    };
    const auto builder = std::make_shared<Actor>(home_.scheduler(), quick_play_share(payer), [] {});
    builder->compute([built = draft] { built->build(); },
                     [builder, built = draft, table, done, on_stored](const Computed& computed) {
                       if (!computed.error) return built->store(on_stored);
                       answer_all(table, "", computed.error);
                       done();
                     });
  } catch (const Refusal& refusal) {
    answer_all(table, "", Failure(refusal));
    done();
  }

  Services& services_;
  Worker& home_;
  QuickPlaySetupPtr setup_;  ///< as the latest applicant found it
  Applicants arrivals_;
  bool is_in_round_ = false;

  // Of the round in progress.
  std::deque<Applicant> unseated_;
  std::deque<std::string> open_here_;
  std::deque<std::string> open_elsewhere_;

  std::unordered_map<std::string, net::Time> sent_at_;  ///< by player
  Sweeper sweeper_;
  std::int64_t id_series_ = 0;
  int ids_drawn_ = 0;
};

void Matchmaker::ask(QuickPlaySetupPtr setup, Applicant applicant) {
  services_.workers.front().loop().post(
      [this, setup = std::move(setup), applicant = std::move(applicant)] {
        std::shared_ptr<Queue>& queue = queues_[setup->name];
        if (!queue) queue = std::make_shared<Queue>(services_);
        queue->add(setup, applicant);
      });
}

}  // namespace wreckon::server
