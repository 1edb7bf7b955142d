#include "run.hpp"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <fstream>

#include "batch.hpp"
#include "picture.hpp"
#include "report.hpp"
#include "wreckon/protocol/messages.hpp"
#include "wreckon/protocol/recorder.hpp"
#include "write_file.hpp"

namespace wreckon::cli::simulate {
namespace {

/// Says on standard error, every few seconds, how far a long run has got.
class ProgressReport {
 public:
  explicit ProgressReport(int matches) : matches_(matches) {}

  void note(int index, const game::Match& match) {
    const Clock::time_point now = Clock::now();
    Clock::time_point due = due_.load(std::memory_order_relaxed);
    if (now < due || !due_.compare_exchange_strong(due, now + interval)) return;
    fmt::print(stderr, "match {} of {}: turn {} of at most {}\n", index + 1, matches_, match.turn(),
               *match.setup().turns);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds interval{2};

  int matches_;
  std::atomic<Clock::time_point> due_{Clock::now() + interval};
};

/// Follows one match for `--record`, `--svg` and `--explain`.
class Onlooker {
 public:
  Onlooker(const Job& job, const game::Match& match) : job_(job) {
    if (job.explained_car && match.world().find(*job.explained_car) == nullptr &&
        !match.mode().traits().cars_come_and_go) {
      throw std::runtime_error(fmt::format("there is no car {} to explain: the cars are 1 to {}",
                                           *job.explained_car, match.world().cars.size()));
    }
    // Files are opened now, so that a bad name is known before a long match and not after.
    if (!job.record_file.empty()) {
      recording_.open(job.record_file);
      require_written(recording_, job.record_file);
      recorder_.emplace(recording_, match);
    }
    if (!job.svg_file.empty()) {
      drawing_.open(job.svg_file);
      require_written(drawing_, job.svg_file);
      picture_.emplace();
    }
  }

  void advance(game::Match& match) {
    const sim::Outcome outcome = job_.explained_car || job_.records_decisions
                                     ? advance_and_explain(match)
                                     : match.advance({});
    if (recorder_) recorder_->turn(match, outcome);
    if (picture_) picture_->add(outcome);
  }

  void finish(const game::Match& match) {
    if (recorder_) require_written(recording_, job_.record_file);
    if (picture_) require_written(drawing_ << picture_->svg(match), job_.svg_file);
  }

 private:
  sim::Outcome advance_and_explain(game::Match& match) {
    const sim::Car* car = job_.explained_car ? match.world().find(*job_.explained_car) : nullptr;
    const std::optional<sim::Car> before = car != nullptr ? std::optional(*car) : std::nullopt;
    const int turn = match.turn();
    std::vector<ai::Explanation> explanations;
    sim::Outcome outcome = match.advance({}, &explanations);
    if (recorder_) recording_ << protocol::write_decisions(turn, explanations) << '\n';
    if (!before) return outcome;
    const auto own = std::ranges::find(explanations, before->id, &ai::Explanation::car);
    if (own != explanations.end()) {
      fmt::print(job_.json ? stderr : stdout, "{}",
                 explain_turn(turn, *before, *own, match.atlas()->catalogue()));
    }
    return outcome;
  }

  const Job& job_;
  std::ofstream recording_;
  std::ofstream drawing_;
  std::optional<protocol::Recorder> recorder_;
  std::optional<Picture> picture_;
};

PlayedMatch play_match(const Job& job, int index, ProgressReport& progress) {
  game::Match match = game::Match::create(job.atlas, job.setup, job.seed + index);
  if (match.phase() == game::Phase::waiting) match.start();
  const Job unwatched;
  Onlooker onlooker(index == 0 ? job : unwatched, match);
  Participants participants;
  while (match.phase() == game::Phase::running) {
    if (match.mode().traits().cars_come_and_go) update_participants(match, participants);
    onlooker.advance(match);
    progress.note(index, match);
  }
  onlooker.finish(match);
  update_participants(match, participants);
  return {std::move(match), std::move(participants)};
}

}  // namespace

void run(const Job& job) {
  ProgressReport progress(job.matches);
  BalanceTable table;
  std::optional<std::string> fault;
  const auto report = job.json ? json_report : job.matches > 1 ? headline : full_report;
  play_in_order(
      job.matches, job.threads, [&](int index) { return play_match(job, index, progress); },
      [&](const PlayedMatch& played) {
        fmt::print("{}", report(played));
        std::fflush(stdout);
        table.add(played);
        if (!fault) fault = played.match.result()->error;
      });
  if (job.matches > 1 && !job.json) fmt::print("{}", table.text());
  if (fault) throw std::runtime_error(*fault);
}

}  // namespace wreckon::cli::simulate
