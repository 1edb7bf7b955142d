#pragma once

#include <chrono>
#include <memory>

#include "sql/database.hpp"
#include "wreckon/store/archive.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::store {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point never = Clock::time_point::max();

inline std::int64_t microseconds_of(std::chrono::system_clock::time_point date) {
  return floor<std::chrono::microseconds>(date.time_since_epoch()).count();
}

/// Calls one function again and again, never twice at once.
class StepRunner {
 public:
  /// Does what is due, and returns when it next needs a call.
  using Step = std::function<Clock::time_point()>;

  virtual ~StepRunner() = default;
  virtual void start(Step step) = 0;
  /// Has it call the step soon. Any thread may, at any time.
  virtual void wake() = 0;
  /// Waits for a step that is running. There are no more.
  virtual void stop() = 0;
};

/// What a connection is for.
enum class Purpose { writer, reader, upkeep };

/// All that a journal takes from the system: time, threads and storage. A simulation replaces it.
class Platform {
 public:
  virtual ~Platform() = default;
  virtual Clock::time_point now() const = 0;
  /// Only for labels. No decision rests on the date.
  virtual std::chrono::system_clock::time_point date() const = 0;
  /// Letters and digits, which no other process of the journal has had.
  virtual std::string process_name() const = 0;
  virtual std::unique_ptr<StepRunner> make_runner(const char* name) = 0;
  /// The connection calls `on_delay` if it has waited a second for an answer.
  virtual std::unique_ptr<Database> connect(Purpose purpose, std::function<void()> on_delay) = 0;
  virtual void back_up(const std::filesystem::path& file) = 0;
};

/// The journal in a database. Destroying it without `stop` writes nothing more.
std::unique_ptr<Journal> open_sql_journal(std::unique_ptr<Platform> platform, bool is_fleet,
                                          const Retention& retention);
std::unique_ptr<Journal> open_no_journal(const Retention& retention);
std::unique_ptr<Archive> open_sql_archive(std::unique_ptr<Database> database);

}  // namespace wreckon::store
