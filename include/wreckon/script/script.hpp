#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/problem.hpp"
#include "wreckon/core/names.hpp"
#include "wreckon/script/option.hpp"

struct lua_State;

namespace wreckon::script {

class Host;
class Sandbox;

BOOST_DEFINE_ENUM_CLASS(Callback, start, turn, goal, reload)

/// An option that a script takes, with its default.
struct OptionRule {
  Option usual;
  double least = -largest_option;
  double most = largest_option;

  bool allows(const OptionValue& value) const;
  /// Such as "a number from 1 to 10".
  std::string wanted() const;
};

/// What the table that a script returns says of its mode.
struct Manifest {
  std::string objective;
  std::vector<std::string> zones;   ///< that a map must have
  std::vector<OptionRule> options;  ///< in order of name
  std::optional<int> cars;
  std::optional<int> teams;
  std::optional<int> turns;
  std::optional<double> sight_m;
  EnumArray<Callback, bool> has;
};

/// For a designer's tools. These may be called from any thread, and may be empty.
struct Listener {
  std::function<void(const std::string& line)> printed;
  /// A call has changed a global or an upvalue, which the next call will not see. Finding out is
  /// slow.
  std::function<void(const std::string& variable)> change_lost;
};

/// One version of a mode's Lua file, checked and frozen. Its matches share it, from any thread.
class Script {
 public:
  /// `file` gives the mode its name, and is not opened. Throws BadContent.
  Script(std::string source, const std::string& file, Listener listener = {});
  ~Script();

  const std::string& name() const { return name_; }
  const std::string& source() const { return source_; }
  /// The digest of `source`.
  const std::string& version() const { return version_; }
  const Manifest& manifest() const { return manifest_; }

  /// Gives `work` a Lua state exactly as the file left it when it loaded, so that no call can
  /// affect the next. Returns the fault that stopped it, if any.
  std::optional<content::Problem> run(Host& host,
                                      const std::function<void(lua_State*)>& work) const;

  /// How many Lua states it holds: the most threads that have run it at once.
  std::size_t state_count() const;

 private:
  std::unique_ptr<Sandbox> take_sandbox() const;

  std::string name_;
  std::string source_;
  std::string version_;
  Listener listener_;
  Manifest manifest_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Sandbox>> spare_;
};

using ScriptPtr = std::shared_ptr<const Script>;

}  // namespace wreckon::script
