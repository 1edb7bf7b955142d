#include "search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "loadout_space.hpp"
#include "wreckon/content/fitting.hpp"

namespace wreckon::cli::tournament {
namespace {

constexpr int generations = 4;
constexpr std::size_t most_leaders = 4;

/// Successive halving: a contender has played this many matches after each round.
constexpr std::array matches_by_round{4, 16, 48};
constexpr std::size_t one_in_how_many_goes_on = 3;

using Entrants = std::vector<const Entrant*>;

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

void add_if_absent(Entrants& entrants, const Entrant* entrant) {
  if (std::ranges::count(entrants, entrant) == 0) entrants.push_back(entrant);
}

/// The best third, and the best with each chassis and each weapon; best first.
Contenders survivors_of(Contenders contenders) {
  std::ranges::stable_sort(contenders, std::greater{}, &Contender::merit);
  const std::size_t by_right = std::max(most_leaders, contenders.size() / one_in_how_many_goes_on);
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
Entrants leaders_of(const Contenders& best) {
  Entrants leaders;
  std::set<std::string> chassis;
  for (const Contender& each : best) {
    if (chassis.insert(*each.entrant->loadout.chassis).second) leaders.push_back(each.entrant);
  }
  for (const Contender& each : best) add_if_absent(leaders, each.entrant);
  leaders.resize(std::min(leaders.size(), most_leaders));
  return leaders;
}

class Search {
 public:
  Search(Referee& referee, const SearchPlan& plan)
      : referee_(referee),
        plan_(plan),
        space_(referee.catalogue(), plan.budget),
        dice_(plan.seed),
        next_seed_(plan.seed) {
    for (const content::Loadout& stock : space_.stock_cars()) stock_.push_back(enter(stock));
  }

  Results run() {
    Contenders best = first_generation();
    for (int generation = 1; generation < generations; ++generation) {
      best = next_generation(best, leaders_of(best));
    }
    best = play_off(std::move(best));

    const Entrants leaders = leaders_of(best);
    Entrants finalists = leaders;
    if (!stock_.empty()) add_if_absent(finalists, best_against_stock(best));
    for (const Entrant* stock : stock_) add_if_absent(finalists, stock);
    return {.table = play_final(finalists, leaders),
            .searched_budget = plan_.budget,
            .loadouts_tried = static_cast<int>(entrants_.size()),
            .weapons = weapon_rows(best, leaders)};
  }

 private:
  const Entrant* enter(const content::Loadout& loadout) {
    const std::string name = summary_of(referee_.catalogue(), loadout);
    return &entrants_.try_emplace(name, Entrant{name, loadout}).first->second;
  }

  /// Adds loadouts from `make` that have not been tried, until there are enough or it finds none.
  template <class Make>
  void recruit(Contenders& found, int wanted, Make make) {
    constexpr int tries_for_each = 20;
    for (int i = 0; i < tries_for_each * wanted && std::ssize(found) < wanted; ++i) {
      const std::optional<content::Loadout> loadout = make();
      const Entrant* entrant = loadout ? enter(*loadout) : nullptr;
      if (entrant != nullptr && tried_.insert(entrant).second) found.push_back({entrant});
    }
  }

  /// Random loadouts, against the stock cars.
  Contenders first_generation() {
    Contenders stock;
    for (const Entrant* car : stock_) stock.push_back({car});
    tried_ = {stock_.begin(), stock_.end()};
    Contenders found;
    recruit(found, plan_.candidates, [&] { return space_.random(dice_); });
    if (!stock.empty()) return halve(std::move(found), stock, stock_);
    if (found.empty())
      throw std::runtime_error(fmt::format("no car fits a budget of {}", plan_.budget));
    return halve(found, {}, leaders_of(found));
  }

  /// Mostly small changes to the best so far. Every weapon is tried on a leader, so that a weak
  /// result for one is the weapon's fault and not its car's.
  Contenders next_generation(const Contenders& best, const Entrants& opponents) {
    constexpr double random_share = 0.1;
    const Entrants leaders = leaders_of(best);
    Contenders found;
    for (const content::Weapon& weapon : referee_.catalogue().weapons) {
      recruit(found, std::min<int>(plan_.candidates, std::ssize(found) + 2), [&] {
        return space_.with(leaders[dice_.below(leaders.size())]->loadout, weapon, dice_);
      });
    }
    recruit(found, plan_.candidates, [&] {
      return dice_.chance(random_share)
                 ? space_.random(dice_)
                 : space_.neighbour(best[dice_.below(best.size())].entrant->loadout, dice_);
    });
    return halve(std::move(found), best, opponents);
  }

  /// Those that did well `earlier` join in the last round, and make up the matches they missed.
  Contenders halve(Contenders contenders, const Contenders& earlier, const Entrants& opponents) {
    for (const int matches : matches_by_round) {
      if (matches == matches_by_round.back()) {
        for (const Contender& each : earlier) contenders.push_back({each.entrant});
      }
      play_up_to(matches, contenders, opponents);
      contenders = survivors_of(std::move(contenders));
    }
    next_seed_ += matches_by_round.back();
    return contenders;
  }

  /// A generation is too short to tell its best apart.
  Contenders play_off(Contenders best) {
    const Entrants leaders = leaders_of(best);
    for (Contender& each : best) each.record = {};
    play_up_to(2 * plan_.matches, best, leaders);
    next_seed_ += plan_.matches;
    return survivors_of(std::move(best));
  }

  /// A loadout that the leaders beat may still be the one that overwhelms a stock car.
  const Entrant* best_against_stock(const Contenders& best) {
    const Entrant* dearest = std::ranges::max(stock_, {}, [&](const Entrant* stock) {
      return content::price_of(referee_.catalogue(), stock->loadout);
    });
    tried_.clear();
    for (const Contender& each : best) tried_.insert(each.entrant);
    return next_generation(best, {dearest}).front().entrant;
  }

  void play_up_to(int matches, Contenders& contenders, const Entrants& opponents) {
    std::vector<Pairing> pairings;
    std::vector<Record*> records;
    for (Contender& contender : contenders) {
      // All meet the same opponents on the same seeds, which takes some luck out of comparing them.
      for (int pair = contender.record.matches() / 2; pair < matches / 2; ++pair) {
        const std::uint64_t seed = next_seed_ + pair;
        pairings.push_back({contender.entrant, opponents[seed % opponents.size()], 2, seed});
        records.push_back(&contender.record);
      }
    }
    const std::vector<Record> played = referee_.play(pairings);
    for (std::size_t i = 0; i < played.size(); ++i) *records[i] += played[i];
  }

  std::vector<Row> play_final(const Entrants& finalists, const Entrants& leaders) {
    std::vector<Entrant> entrants;
    for (const Entrant* finalist : finalists) entrants.push_back(*finalist);
    std::vector<Row> table = play_round_robin(referee_, entrants, plan_.matches, next_seed_);
    for (Row& row : table) {
      row.is_leader = std::ranges::count(leaders, row.entrant.name, &Entrant::name) > 0;
      row.is_stock = std::ranges::count(stock_, row.entrant.name, &Entrant::name) > 0;
    }
    return table;
  }

  /// A leader that has the weapon, or else the winner of a contest among the best cars refitted
  /// with it. A generation drops many such cars by bad luck. Null if no car can have it.
  const Entrant* best_with(const content::Weapon& weapon, const Contenders& best,
                           const Entrants& leaders) {
    constexpr std::size_t most_refitted = 8;
    constexpr std::size_t in_the_last_round = 3;
    const auto has_it = [&](const Entrant* entrant) { return carries(*entrant, weapon.name); };
    if (const auto leader = std::ranges::find_if(leaders, has_it); leader != leaders.end())
      return *leader;

    Entrants users;
    for (const Contender& each : best) {
      if (has_it(each.entrant)) {
        add_if_absent(users, each.entrant);
      } else if (users.size() < most_refitted) {
        const auto refitted = space_.with(each.entrant->loadout, weapon, dice_);
        if (refitted) add_if_absent(users, enter(*refitted));
      }
    }
    if (users.empty()) return nullptr;
    Contenders contenders;
    for (const Entrant* user : users) contenders.push_back({user});
    for (const int matches : {plan_.matches / 2, 2 * plan_.matches}) {
      play_up_to(matches, contenders, leaders);
      std::ranges::stable_sort(contenders, std::greater{}, &Contender::merit);
      contenders.resize(std::min(contenders.size(), in_the_last_round));
    }
    next_seed_ += plan_.matches;
    return contenders.front().entrant;
  }

  /// The winner of each weapon's contest, with its record against the leaders on new seeds.
  Contenders measure_best_users(const Contenders& best, const Entrants& leaders) {
    const int matches = plan_.matches * static_cast<int>(leaders.size());
    Contenders measured;
    for (const content::Weapon& weapon : referee_.catalogue().weapons) {
      const Entrant* user = best_with(weapon, best, leaders);
      if (user == nullptr || std::ranges::count(measured, user, &Contender::entrant) > 0) continue;
      Contenders alone{{user}};
      play_up_to(matches, alone, leaders);
      next_seed_ += matches / 2;
      measured.push_back(alone.front());
    }
    return measured;
  }

  /// The winner of one weapon's contest may also be the best loadout with another weapon.
  std::vector<WeaponRow> weapon_rows(const Contenders& best, const Entrants& leaders) {
    Contenders measured = measure_best_users(best, leaders);
    std::ranges::stable_sort(measured, std::greater{}, &Contender::merit);
    std::vector<WeaponRow> rows;
    for (const content::Weapon& weapon : referee_.catalogue().weapons) {
      const auto user = std::ranges::find_if(
          measured, [&](const Contender& each) { return carries(*each.entrant, weapon.name); });
      if (user != measured.end()) rows.push_back({weapon.name, *user->entrant, user->record});
    }
    return rows;
  }

  Referee& referee_;
  SearchPlan plan_;
  LoadoutSpace space_;
  Dice dice_;
  std::uint64_t next_seed_;
  std::map<std::string, Entrant> entrants_;  ///< by name; the rest point into it
  std::set<const Entrant*> tried_;
  Entrants stock_;
};

}  // namespace

Results search(Referee& referee, const SearchPlan& plan) { return Search(referee, plan).run(); }

}  // namespace wreckon::cli::tournament
