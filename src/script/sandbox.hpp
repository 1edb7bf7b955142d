#pragma once

#include <memory>
#include <vector>

#include "wreckon/script/host.hpp"

namespace wreckon::script {

/// A Lua state with one script loaded, which is put back as it was before every run.
///
/// All that Lua allocates lies in one block, and is never freed. So copying the start of the block
/// back undoes a whole run in a microsecond or two, whatever it did, and the collector never runs.
class Sandbox {
 public:
  using Work = std::function<void(lua_State*)>;

  /// Runs the top level of the file. Throws BadContent. `listener` must outlive the sandbox.
  Sandbox(std::string_view source, std::string file, const Listener& listener);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(lua_State* lua);
  /// Pushes the table that the file returned.
  static void push_mode(lua_State* lua);

  std::optional<content::Problem> run(Host* host, const Work& work);

  /// Null while the file loads.
  Host* host() const { return host_; }
  const Listener& listener() const { return listener_; }
  /// Once any limit is passed, every call raises the error again, so that no script can catch it.
  void charge(double steps);
  void blame_line(int line) { blamed_line_ = line; }

 private:
  static void* allocate(void* sandbox, void* block, std::size_t old_bytes, std::size_t new_bytes);
  std::optional<content::Problem> resume(const Work& work);
  content::Problem fault() const;

  std::string file_;
  const Listener& listener_;
  std::unique_ptr<std::byte[]> heap_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
  std::size_t used_bytes_ = 0;
  std::size_t allowed_bytes_;
  std::vector<std::byte> loaded_;  ///< the heap as loading left it
  lua_State* lua_ = nullptr;       ///< lies in the heap, so it is never closed

  enum class Limit { none, steps, heap, string };
  Host* host_ = nullptr;
  double allowed_steps_ = 0;
  double steps_ = 0;
  Limit passed_ = Limit::none;
  int blamed_line_ = 0;
};

/// Opens those parts of Lua's standard library that give the same result every time, with their
/// work counted as steps.
void open_library(lua_State* lua);
/// Makes handles read as tables do.
void open_handles(lua_State* lua);
/// Replaces the handle at `index` with a table of its members.
void expand_handle(lua_State* lua, int index);
/// The part of `open_library` that counts the work of `string`, `table` and `utf8`.
void meter_library(lua_State* lua);
/// Replaces a function of the table at the top with `wrapper`, which has it as an upvalue.
void wrap(lua_State* lua, const char* name, lua_CFunction wrapper);

/// Does `work`, and gives the name of each global and upvalue that it changed.
std::vector<std::string> variables_changed_by(lua_State* lua, const Sandbox::Work& work);

/// Throws BadContent.
Manifest read_manifest(Sandbox& sandbox, std::string_view source, const std::string& file);

}  // namespace wreckon::script
