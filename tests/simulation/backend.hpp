#pragma once

#include <map>
#include <set>

#include "oracle.hpp"

namespace wreckon::simulation {

/// A studio's backend. It runs matches on the admin address, follows the results with one cursor,
/// and takes reports as a webhook's sender and receiver would.
class Backend {
 public:
  Backend(Timeline& timeline, Oracle& oracle) : timeline_(timeline), oracle_(oracle) {}

  /// `player` is one whom it may reserve a seat for.
  void act(Machine& machine, const std::string& player);

  // Once all is mended: note the matches that have finished, catch up a few times, and check.
  void note_finished();
  void catch_up(Machine& machine);
  void check_nothing_is_missing();

 private:
  using OnAnswer = std::function<void(const Json&)>;

  void call(Machine& machine, const std::string& action, const Json& arguments,
            const OnAnswer& on_success);
  void create(Machine& machine, const std::string& player);
  void end_with_winner(Machine& machine, const std::string& match);
  void page(Machine& machine, int limit);
  void deliver(Machine& machine, store::ReportExchange exchange, int percent_failing);
  void check_result(const Json& result);

  Timeline& timeline_;
  Oracle& oracle_;
  std::string cursor_;
  std::map<std::string, std::string> created_;  ///< by their `once`
  std::set<std::string> finished_;
  std::map<std::string, Json> paged_;
  std::map<std::string, Json> delivered_;
};

}  // namespace wreckon::simulation
