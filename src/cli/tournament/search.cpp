#include "search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "loadout_space.hpp"

namespace wreckon::cli::tournament {
namespace {

constexpr int generations = 4;
constexpr std::size_t most_leaders = 4;

/// Successive halving: each round plays this many more matches, and the best third go on.
constexpr std::array matches_by_round{4, 12, 32};
constexpr std::size_t one_in_how_many_goes_on = 3;

struct Contender {
  const Entrant* entrant = nullptr;
  Record record;  ///< in this generation

  /// The lower end of the interval, so that a short run of luck ranks below a long good record.
  double merit() const { return record.interval().low; }
};
using Contenders = std::vector<Contender>;

bool carries(const Entrant& entrant, const std::string& weapon) {
  return std::ranges::count(*entrant.loadout.weapons, weapon, &content::Mounting::weapon) > 0;
}

class Search {
 public:
  Search(Referee& referee, const SearchPlan& plan)
      : referee_(referee),
        plan_(plan),
        space_(referee.catalogue(), plan.budget),
        dice_(plan.seed),
        next_seed_(plan.seed) {}

  Results run() {
    for (const content::Loadout& stock : space_.stock_cars()) stock_.push_back(enter(stock));
    std::vector<const Entrant*> panel = stock_;
    for (const Entrant* stock : stock_) best_.push_back({stock});
    for (int generation = 0; generation < generations; ++generation) {
      Contenders newcomers = new_contenders(generation);
      if (newcomers.empty() && best_.empty()) {
        throw std::runtime_error(fmt::format("no car fits a budget of {}", plan_.budget));
      }
      if (panel.empty()) panel = {newcomers.front().entrant};
      halve(std::move(newcomers), panel);
      panel = leaders();
    }
    return play_final();
  }

 private:
  /// Null if the loadout has been tried before.
  const Entrant* enter(const content::Loadout& loadout) {
    std::string name = summary_of(referee_.catalogue(), loadout);
    if (!tried_.insert(name).second) return nullptr;
    return &entrants_.emplace_back(Entrant{std::move(name), loadout});
  }

  /// At first they are random. Later, most are small changes to the best so far.
  Contenders new_contenders(int generation) {
    constexpr int tries_for_each = 20;
    Contenders found;
    for (int i = 0; i < tries_for_each * plan_.candidates && std::ssize(found) < plan_.candidates;
         ++i) {
      const auto loadout =
          generation == 0 || dice_.chance(0.1)
              ? space_.random(dice_)
              : space_.neighbour(best_[dice_.below(best_.size())].entrant->loadout, dice_);
      if (const Entrant* entrant = loadout ? enter(*loadout) : nullptr) found.push_back({entrant});
    }
    return found;
  }

  /// The best so far join the newcomers in the last round, and make up the matches they missed.
  void halve(Contenders contenders, std::span<const Entrant* const> panel) {
    int matches = 0;
    for (const int more : matches_by_round) {
      matches += more;
      if (more == matches_by_round.back()) {
        for (const Contender& earlier : best_) contenders.push_back({earlier.entrant});
      }
      play_up_to(matches, contenders, panel);
      contenders = survivors(std::move(contenders));
    }
    best_ = std::move(contenders);
  }

  void play_up_to(int matches, Contenders& contenders, std::span<const Entrant* const> panel) {
    std::vector<Pairing> pairings;
    std::vector<Record*> records;
    for (Contender& contender : contenders) {
      // All meet the same opponents on the same seeds, which takes some luck out of comparing them.
      for (int pair = contender.record.matches() / 2; pair < matches / 2; ++pair) {
        const std::uint64_t seed = next_seed_ + pair;
        pairings.push_back({contender.entrant, panel[seed % panel.size()], 2, seed});
        records.push_back(&contender.record);
      }
    }
    const std::vector<Record> played = referee_.play(pairings);
    for (std::size_t i = 0; i < played.size(); ++i) *records[i] += played[i];
    if (matches > matches_by_round.back()) next_seed_ += matches / 2;
  }

  /// The best third, and the best with each chassis and each weapon; best first.
  static Contenders survivors(Contenders contenders) {
    std::ranges::stable_sort(contenders, std::greater{}, &Contender::merit);
    const std::size_t by_right =
        std::max(most_leaders, contenders.size() / one_in_how_many_goes_on);
    std::set<std::string> chassis;
    std::set<std::string> weapons;
    Contenders kept;
    for (const Contender& contender : contenders) {
      const content::Loadout& loadout = contender.entrant->loadout;
      bool is_first_with_a_part = chassis.insert(*loadout.chassis).second;
      for (const content::Mounting& each : *loadout.weapons) {
        is_first_with_a_part |= weapons.insert(each.weapon).second;
      }
      if (kept.size() < by_right || is_first_with_a_part) kept.push_back(contender);
    }
    return kept;
  }

  /// The best on each chassis, and then the next best, if there are few chassis.
  std::vector<const Entrant*> leaders() const {
    std::vector<const Entrant*> found;
    for (const bool any_chassis : {false, true}) {
      for (const Contender& contender : best_) {
        const auto is_like = [&](const Entrant* leader) {
          return any_chassis ? leader == contender.entrant
                             : leader->loadout.chassis == contender.entrant->loadout.chassis;
        };
        if (found.size() < most_leaders && std::ranges::none_of(found, is_like)) {
          found.push_back(contender.entrant);
        }
      }
    }
    return found;
  }

  Results play_final() {
    const std::vector<const Entrant*> leading = leaders();
    std::vector<Entrant> finalists;
    for (const Entrant* leader : leading) finalists.push_back(*leader);
    for (const Entrant* stock : stock_) {
      if (std::ranges::count(leading, stock) == 0) finalists.push_back(*stock);
    }
    Results results{.weapons = weapon_rows(leading)};
    results.table = play_round_robin(referee_, finalists, plan_.matches, next_seed_);
    results.searched_budget = plan_.budget;
    results.loadouts_tried = static_cast<int>(tried_.size());
    for (Row& row : results.table) {
      row.is_leader = std::ranges::count(leading, row.entrant.name, &Entrant::name) > 0;
    }
    return results;
  }

  std::vector<WeaponRow> weapon_rows(std::span<const Entrant* const> leading) {
    std::map<const Entrant*, Record> records;  // one loadout may be the best for several weapons
    std::vector<WeaponRow> rows;
    for (const content::Weapon& weapon : referee_.catalogue().weapons) {
      const auto best = std::ranges::find_if(
          best_, [&](const Contender& each) { return carries(*each.entrant, weapon.name); });
      if (best == best_.end()) continue;
      if (!records.contains(best->entrant))
        records[best->entrant] = play_all(*best->entrant, leading);
      rows.push_back({weapon.name, *best->entrant, records[best->entrant]});
    }
    return rows;
  }

  Record play_all(const Entrant& entrant, std::span<const Entrant* const> opponents) {
    std::vector<Pairing> pairings;
    for (const Entrant* opponent : opponents) {
      pairings.push_back({&entrant, opponent, plan_.matches, next_seed_});
      next_seed_ += (plan_.matches + 1) / 2;
    }
    Record total;
    for (const Record& record : referee_.play(pairings)) total += record;
    return total;
  }

  Referee& referee_;
  SearchPlan plan_;
  LoadoutSpace space_;
  Dice dice_;
  std::uint64_t next_seed_;
  std::set<std::string> tried_;
  std::deque<Entrant> entrants_;  ///< all that were tried; the rest point into it
  std::vector<const Entrant*> stock_;
  Contenders best_;  ///< the survivors of the last generation, best first
};

}  // namespace

Results search(Referee& referee, const SearchPlan& plan) { return Search(referee, plan).run(); }

}  // namespace wreckon::cli::tournament
