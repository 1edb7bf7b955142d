#pragma once

#include <optional>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/json_reader.hpp"

namespace wreckon::content {

/// Complains of weapons that are unknown, on the wrong mount, or together over the payload.
void check_weapons(const JsonField& list, const Catalogue& catalogue,
                   std::optional<double> payload_kg);

}  // namespace wreckon::content
