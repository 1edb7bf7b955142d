#include "policy.hpp"

#include <numeric>

// The network is fitted to exactly these features. After any change, run `tune_fighter duel`.
namespace wreckon::ai::fight {
namespace {

bool is_on_the_right(const Posture& own, const Posture& other) {
  return cross(own.body.facing, other.body.centre - own.body.centre) < 0;
}

/// What the valuation's features leave out because a mirror would change it.
std::array<double, 12> handed_features(const Situation& seen, const Party& party,
                                       const Posture& other) {
  constexpr double ray_m = 25;
  constexpr double abreast_m = 15;
  const Posture& own = party.posture;
  const double hand = is_on_the_right(own, other) ? -1 : 1;
  const Vec2 facing = own.body.facing;
  const auto as_seen = [&](Vec2 way) {
    const Vec2 turned = unrotate(way, facing);
    return Vec2{turned.x, hand * turned.y};
  };
  const auto wall_toward = [&](Vec2 way) {
    const Vec2 end = own.body.centre + rotate({way.x, hand * way.y}, facing) * ray_m;
    return 1 - seen.setting.terrain.raycast({own.body.centre, end}).value_or(1);
  };
  const Vec2 its_facing = as_seen(other.body.facing);
  const Vec2 its_later_place = as_seen(other.later_centre - own.later_centre);
  const Vec2 bearing = unit(its_later_place);
  return {hand * own.spin,
          hand * other.spin,
          as_seen(own.velocity).y * (4 / usual_speed),
          as_seen(other.velocity).y * (1 / usual_speed),
          its_facing.x,
          its_facing.y,
          2 * bearing.y,
          its_later_place.y * fading(length(its_later_place), abreast_m) * (4 / abreast_m),
          party.fighter.vehicle().full_steer_curvature(dot(own.velocity, facing)) * 5,
          wall_toward({0.8, 0.6}),
          wall_toward({0.8, -0.6}),
          wall_toward({-1, 0})};
}

/// How unlike each move is to each other.
constexpr auto gaps_between = [] {
  constexpr double for_the_throttle = 0.6;
  std::array<std::array<float, move_count>, move_count> gaps{};
  const auto apart = [](double a, double b) { return std::max(a - b, b - a); };
  for (std::size_t a = 0; a < move_count; ++a) {
    for (std::size_t b = 0; b < move_count; ++b) {
      gaps[a][b] = static_cast<float>(
          apart(move_numbered(a).steer, move_numbered(b).steer) +
          for_the_throttle * apart(move_numbered(a).throttle, move_numbered(b).throttle));
    }
  }
  return gaps;
}();

}  // namespace

std::size_t PolicyHead::output_for(std::size_t move) const {
  const std::size_t steer = move / throttles.size();
  return first_output + (mirrored ? steers.size() - 1 - steer : steer) * throttles.size() +
         move % throttles.size();
}

// A softmax. Squaring stands in for `exp`, which rounds differently from one machine to another.
Chances PolicyHead::chances_in(const PolicyNetwork::Outputs& outputs) const {
  constexpr float power = 32;
  constexpr float least_root = 0.5;
  Chances chances;
  for (std::size_t move = 0; move < move_count; ++move) chances[move] = outputs[output_for(move)];
  const float best = std::ranges::max(chances);
  for (float& chance : chances) {
    chance = std::max(least_root, 1 + (chance - best) * (1 / power));
    for (int squared = 1; squared < power; squared *= 2) chance *= chance;
  }
  const float scale = 1 / std::accumulate(chances.begin(), chances.end(), 0.0F);
  for (float& chance : chances) chance *= scale;
  return chances;
}

PolicyQuery policy_query(const Situation& seen, const Party& we, const Party& they, bool hidden) {
  PolicyQuery query;
  auto* next = std::ranges::copy(features_of(we, they, hidden), query.features.data()).out;
  for (const auto& features :
       {handed_features(seen, we, they.posture), handed_features(seen, they, we.posture)}) {
    for (const double feature : features) *next++ = static_cast<float>(feature);
  }
  query.ours.mirrored = is_on_the_right(we.posture, they.posture);
  query.theirs.mirrored = is_on_the_right(they.posture, we.posture);
  return query;
}

MovePicker::MovePicker(const Chances& chances) : chances_(chances) {
  constexpr float beyond_every_gap = 10;
  gaps_.fill(beyond_every_gap);
}

std::size_t MovePicker::next() {
  // The network knows nothing of other cars, or of a driver's weights, so no move is ruled out.
  constexpr float least_chance = 0.002F;
  std::uint32_t best = 0;
  float most = 0;
  for (std::uint32_t move = 0; move < move_count; ++move) {
    const float appeal = (chances_[move] + least_chance) * gaps_[move];
    best = appeal > most ? move : best;
    most = std::max(most, appeal);
  }
  for (std::size_t move = 0; move < move_count; ++move) {
    const float gap = gaps_between[best][move];
    nearest_[move] = gap < gaps_[move] ? best : nearest_[move];
    gaps_[move] = std::min(gaps_[move], gap);
  }
  return best;
}

double MovePicker::share_of(std::size_t move) const {
  float share = 0;
  for (std::size_t other = 0; other < move_count; ++other)
    share += nearest_[other] == move ? chances_[other] : 0;
  return share;
}

}  // namespace wreckon::ai::fight
