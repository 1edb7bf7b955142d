#pragma once

#include <cstddef>

// What a script may use. docs/modes.md states these for designers.
namespace wreckon::script {

inline constexpr std::size_t most_source_bytes = 256 << 10;

// In one run.
inline constexpr double most_steps = 1'000'000;
inline constexpr double more_steps_for_each_car = 5'000;
inline constexpr std::size_t most_heap_bytes = 16 << 20;
/// What loading leaves is copied before every run.
inline constexpr std::size_t most_loading_bytes = 4 << 20;
/// Comparing or copying a string is one step however long it is, so this bounds a step's time.
inline constexpr std::size_t most_string_bytes = 16 << 10;
/// The same for `...`.
inline constexpr int most_arguments = 1'000;

// From turn to turn.
inline constexpr std::size_t most_memory_bytes = 64 << 10;
inline constexpr std::size_t more_memory_bytes_for_each_car = 256;
inline constexpr std::size_t most_data_depth = 16;

}  // namespace wreckon::script
