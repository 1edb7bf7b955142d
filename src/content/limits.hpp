#pragma once

#include <cstddef>

// What a map may hold. docs/path-files.md states these for designers.
namespace wreckon::content {

inline constexpr std::size_t most_file_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t most_name_bytes = 128;
inline constexpr std::size_t most_paths = 5'000;
inline constexpr std::size_t most_waypoints = 100'000;       ///< in one path
inline constexpr std::size_t most_vertices = 20'000;         ///< in one polygon
inline constexpr std::size_t most_drawn_points = 300'000;    ///< in all polygons together
inline constexpr std::size_t most_cross_sections = 500'000;  ///< in all centre lines together
inline constexpr std::size_t most_checkpoints = 1'000;       ///< that a designer places
inline constexpr std::size_t most_zones = 1'000;
inline constexpr std::size_t most_linked_files = 1'000;
inline constexpr std::size_t most_walls = 1'000'000;
inline constexpr int most_cells_a_side = 2'048;

/// Below this, a double holds every integer.
inline constexpr double exact_integers = 0x1p53;
/// Doubles still tell hundredths of a millimetre apart this far out.
inline constexpr double farthest_coordinate_m = 1e11;
inline constexpr double widest_map_m = 200'000;
inline constexpr double most_road_m = 2'000'000;  ///< all paths together
/// Finding where roads meet takes time as the square of how many lie on one spot.
inline constexpr double heap_square_m = 100;
inline constexpr double most_road_in_a_square_m = 10'000;
inline constexpr double narrowest_road_m = 0.5;
inline constexpr double widest_road_m = 500;
inline constexpr double smallest_tile_m = 20;
/// A query on a repeating map visits each repetition that could reach it, so they must be few.
inline constexpr double most_tiles_spanned = 4;

/// Box2D aborts on vertices under 5 mm apart, and a Wall promises a centimetre.
inline constexpr double min_vertex_gap_m = 0.02;

}  // namespace wreckon::content
