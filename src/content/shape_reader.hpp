#pragma once

#include "wreckon/content/map_file.hpp"

namespace wreckon::content {

/// An array of exactly `count` coordinates, or nothing. `form` shows the user what they mean.
std::optional<std::vector<double>> read_tuple(const JsonField& field, std::size_t count,
                                              std::string_view form);
std::optional<Aabb> read_rectangle(const JsonField& field);

/// Adds each sound obstacle, zone and surface to the draft.
void read_areas(const JsonField& root, DraftMap& draft);

}  // namespace wreckon::content
