#pragma once

#include "check/inspection.hpp"

namespace wreckon::cli::check {

/// All that there is to say of one file.
struct Report {
  std::filesystem::path file;
  std::string summary;  ///< what the file is, if it loads
  std::vector<Finding> findings;
  std::vector<Branch> branches;
  content::ReadingNotes notes;

  void add_invalid(const std::vector<content::Problem>& problems) {
    for (const content::Problem& problem : problems) findings.push_back({invalid, problem});
  }
};

/// As lines of text, or as one JSON object. True if there is no finding.
bool print_reports(const std::vector<Report>& reports, bool json);

}  // namespace wreckon::cli::check
