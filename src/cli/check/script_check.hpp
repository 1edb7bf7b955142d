#pragma once

#include "check.hpp"
#include "report.hpp"

namespace wreckon::cli::check {

/// Loads the script at `report.file`, and plays it on the first map that will do: one of its own,
/// or any other beside it, or a shipped one. Throws BadContent.
void inspect_script(const std::shared_ptr<const content::Catalogue>& catalogue,
                    const Options& options, Report& report);

}  // namespace wreckon::cli::check
