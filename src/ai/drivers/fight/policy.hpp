#pragma once

#include "duel.hpp"

// Which moves are worth playing out: those that are likely to be best for the driver, and those
// that its enemy is likely to make.
namespace wreckon::ai::fight {

inline constexpr std::array steers{-1.0, -0.6, -0.3, 0.0, 0.3, 0.6, 1.0};
inline constexpr std::array throttles{-1.0, -0.5, 0.0, 0.5, 1.0};
inline constexpr std::size_t move_count = steers.size() * throttles.size();
inline constexpr std::size_t coasting_move = move_count / 2;

constexpr sim::Move move_numbered(std::size_t move) {
  return {steers[move / throttles.size()], throttles[move % throttles.size()]};
}

/// One for each move. They add up to 1.
using Chances = std::array<float, move_count>;

/// The part of the network's outputs that is about one car's moves.
struct PolicyHead {
  std::size_t first_output = 0;
  /// The network sees each car as if the other were on its left.
  bool mirrored = false;

  std::size_t output_for(std::size_t move) const;
  Chances chances_in(const PolicyNetwork::Outputs& outputs) const;
};

inline constexpr PolicyHead our_head{0};
inline constexpr PolicyHead their_head{std::tuple_size_v<PolicyNetwork::Outputs> / 2};

struct PolicyQuery {
  PolicyNetwork::Inputs features;
  PolicyHead ours = our_head;
  PolicyHead theirs = their_head;
};

PolicyQuery policy_query(const Situation& seen, const Party& we, const Party& they, bool hidden);

/// Gives moves one by one, each likely and unlike those before it.
class MovePicker {
 public:
  explicit MovePicker(const Chances& chances);

  /// At most `move_count` times.
  std::size_t next();
  /// The chance of a move that was given, and of all others that are more like it than any other.
  double share_of(std::size_t move) const;

 private:
  Chances chances_;
  std::array<float, move_count> gaps_;  ///< to the nearest move that was given
  std::array<std::uint32_t, move_count> nearest_{};
};

}  // namespace wreckon::ai::fight
