#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>
#include <thread>

// Options that several commands have.
namespace wreckon::cli {

inline void add_catalogue_option(CLI::App& command, std::string& file) {
  command.add_option("--catalogue", file, "A file to use in place of the shipped catalogue")
      ->type_name("FILE")
      ->envname("WRECKON_CATALOGUE");
}

/// For a command that plays many matches. It also sets the default.
inline void add_threads_option(CLI::App& command, int& threads) {
  constexpr int most_threads = 1024;
  threads = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  command.add_option("--threads", threads, "Matches to play at once (one for each core)")
      ->check(CLI::Range(1, most_threads));
}

}  // namespace wreckon::cli
