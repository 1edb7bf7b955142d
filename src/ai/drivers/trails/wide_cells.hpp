#pragma once

#include <bit>
#include <cstring>
#include <utility>

#include "cells.hpp"

namespace wreckon::ai::trails {

/// `Cells` in vectors of `Words` rows, which the compiler can keep in registers. All of this is
/// inlined, so that `with_wide_vectors` reaches it.
template <std::size_t Words>
class WideCells {
 public:
  WideCells() = default;
  [[gnu::always_inline]] explicit WideCells(const Cells& cells) {
    each([&](auto i) __attribute__((always_inline)) {
      Rows rows;
      std::memcpy(&rows, &cells.words[i * Words], sizeof rows);
      rows_[i] = rows;
    });
  }

  [[gnu::always_inline]] Cells cells() const {
    Cells cells;
    each([&](auto i) __attribute__((always_inline)) {
      const Rows rows = rows_[i];
      std::memcpy(&cells.words[i * Words], &rows, sizeof rows);
    });
    return cells;
  }

  [[gnu::always_inline]] WideCells operator&(const WideCells& other) const {
    WideCells found;
    each([&](auto i)
             __attribute__((always_inline)) { found.rows_[i] = rows_[i] & other.rows_[i]; });
    return found;
  }

  [[gnu::always_inline]] WideCells operator|(const WideCells& other) const {
    WideCells found;
    each([&](auto i)
             __attribute__((always_inline)) { found.rows_[i] = rows_[i] | other.rows_[i]; });
    return found;
  }

  [[gnu::always_inline]] WideCells without(const WideCells& other) const {
    WideCells found;
    each([&](auto i)
             __attribute__((always_inline)) { found.rows_[i] = rows_[i] & ~other.rows_[i]; });
    return found;
  }

  [[gnu::always_inline]] WideCells moved_left() const {
    WideCells found;
    each([&](auto i) __attribute__((always_inline)) { found.rows_[i] = rows_[i] >> 1U; });
    return found;
  }

  [[gnu::always_inline]] WideCells moved_right() const {
    WideCells found;
    each([&](auto i) __attribute__((always_inline)) { found.rows_[i] = rows_[i] << 1U; });
    return found;
  }

  [[gnu::always_inline]] WideCells moved_up() const { return moved<true>(); }
  [[gnu::always_inline]] WideCells moved_down() const { return moved<false>(); }

  [[gnu::always_inline]] bool empty() const {
    Rows all{};
    each([&](auto i) __attribute__((always_inline)) { all |= rows_[i]; });
    std::uint64_t any = 0;
    for (const std::uint64_t row : std::bit_cast<std::array<std::uint64_t, Words>>(all)) any |= row;
    return any == 0;
  }

  [[gnu::always_inline]] int count() const {
    std::uint64_t total = 0;
    for (const std::uint64_t row : cells().words) total += std::popcount(row);
    return static_cast<int>(total);
  }

  /// All of `open` that can be reached from these cells.
  [[gnu::always_inline]] WideCells filled(const WideCells& open) const {
    WideCells found = *this & open;
    while (true) {
      found.fill_rows(open);
      const WideCells before = found;
      found = found.filled_along<true>(open) | found.filled_along<false>(open);
      if (found.without(before).empty()) return found;
    }
  }

 private:
  using Rows = Vector<std::uint64_t, Words>;
  static constexpr std::size_t vectors = board_side / Words;
  /// The vectors that hold one row of every band.
  static constexpr std::size_t stride = Cells::bands / Words;

  /// A loop that is sure to be unrolled.
  template <std::size_t Count = vectors, class Visit>
  [[gnu::always_inline]] static void each(const Visit& visit) {
    each(visit, std::make_index_sequence<Count>{});
  }
  template <class Visit, std::size_t... I>
  [[gnu::always_inline]] static void each(const Visit& visit, std::index_sequence<I...> /*all*/) {
    (visit(std::integral_constant<std::size_t, I>{}), ...);
  }

  /// Sets `rows` to what moves into vector `I`. At the edge of a band, that is from the next band.
  template <bool Up, std::size_t I, std::size_t... Lane>
  [[gnu::always_inline]] void arriving(Rows& rows, std::index_sequence<Lane...> /*all*/) const {
    constexpr std::size_t from = (Up ? I + vectors - stride : I + stride) % vectors;
    const Rows none{};
    if constexpr (Up && I < stride) {
      rows = __builtin_shufflevector(I == 0 ? none : rows_[from - 1], rows_[from],
                                     (Lane + Words - 1)...);
    } else if constexpr (!Up && from < stride) {
      rows = __builtin_shufflevector(rows_[from], I == vectors - 1 ? none : rows_[from + 1],
                                     (Lane + 1)...);
    } else {
      rows = rows_[from];
    }
  }

  template <bool Up>
  [[gnu::always_inline]] WideCells moved() const {
    WideCells found;
    each([&](auto i) __attribute__((always_inline)) {
      arriving<Up, i()>(found.rows_[i], std::make_index_sequence<Words>{});
    });
    return found;
  }

  [[gnu::always_inline]] void fill_rows(const WideCells& open) {
    each([&](auto i) __attribute__((always_inline)) {
      // A carry runs to the right end of each run. The way left takes doubling strides.
      Rows way = open.rows_[i];
      Rows found = rows_[i] | (((way + rows_[i]) ^ way) & way);
#pragma GCC unroll 6
      for (unsigned cells = 1; cells < board_side; cells *= 2) {
        found |= found >> cells & way;
        way &= way >> cells;
      }
      rows_[i] = found;
    });
  }

  /// Straight up or down, through a few bands.
  template <bool Up>
  [[gnu::always_inline]] WideCells filled_along(const WideCells& open) const {
    constexpr std::size_t bands_at_a_time = 3;
    WideCells found = *this;
    each<bands_at_a_time * vectors>([&](auto step) __attribute__((always_inline)) {
      constexpr std::size_t i = Up ? step() % vectors : vectors - 1 - step() % vectors;
      Rows rows;
      found.template arriving<Up, i>(rows, std::make_index_sequence<Words>{});
      found.rows_[i] |= rows & open.rows_[i];
    });
    return found;
  }

  Rows rows_[vectors];
};

}  // namespace wreckon::ai::trails
