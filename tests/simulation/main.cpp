// Runs the whole server on a simulated clock, network and disk, once for each seed.
//
//   simulate_server FIRST_SEED COUNT    stops at the first finding
//   simulate_server SEED                prints all that happens in one run

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include "run.hpp"

namespace wreckon::simulation {
namespace {

/// The server logs the faults that it survives, and each of those is a finding.
class LogWatcher final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit LogWatcher(Shared& shared) : shared_(shared) {}

 private:
  void sink_it_(const spdlog::details::log_msg& entry) override {
    const std::string_view text(entry.payload.data(), entry.payload.size());
    const bool is_expected =
        text.starts_with("matches are paused") || text.ends_with("joins afresh");
    shared_.timeline->trace("log: {}", text);
    shared_.timeline->require(entry.level < spdlog::level::err || is_expected,
                              "the server logged: {}", text);
  }
  void flush_() override {}

  Shared& shared_;
};

int run_seeds(std::uint64_t first, std::uint64_t count, bool is_traced) {
  Shared shared;
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("server", std::make_shared<LogWatcher>(shared)));
  spdlog::set_level(is_traced ? spdlog::level::debug : spdlog::level::err);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    Run run(shared, seed, is_traced);
    std::string finding;
    try {
      finding = run.play();
    } catch (const std::exception& error) {
      finding = error.what();
    }
    if (finding.empty()) continue;
    fmt::print("seed {}: {}\nsee how with: simulate_server {}\n", seed, finding, seed);
    return 1;
  }
  fmt::print("{} runs from seed {}, with no finding\n", count, first);
  return 0;
}

}  // namespace
}  // namespace wreckon::simulation

int main(int count, char** arguments) try {
  if (count != 2 && count != 3) throw std::invalid_argument("give SEED, or FIRST_SEED and COUNT");
  const bool is_one = count == 2;
  return wreckon::simulation::run_seeds(std::stoull(arguments[1]),
                                        is_one ? 1 : std::stoull(arguments[2]), is_one);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
