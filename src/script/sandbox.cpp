#include "sandbox.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "limits.hpp"

namespace wreckon::script {
namespace {

// Lua cuts a long name short, so the file is always loaded under this one.
constexpr const char* chunk_name = "=mode";
constexpr const char* mode_key = "mode";
constexpr int steps_per_hook = 500;

std::size_t aligned(std::size_t bytes) {
  constexpr std::size_t unit = alignof(std::max_align_t);
  return (bytes + unit - 1) / unit * unit;
}

void count_steps(lua_State* lua, lua_Debug* frame) {
  Sandbox::of(lua).charge(steps_per_hook);
  if (lua_getlocal(lua, frame, -most_arguments - 1) != nullptr)
    fail(lua, fmt::format("a function has more than {} arguments", most_arguments));
}

int do_work(lua_State* lua) {
  const auto& work = *static_cast<const Sandbox::Work*>(lua_touserdata(lua, 1));
  lua_pop(lua, 1);
  work(lua);
  return 0;
}

/// Takes "mode:12: " off the front of `message`, and gives the line.
std::optional<int> take_line(std::string_view& message, std::string_view chunk) {
  if (!message.starts_with(chunk)) return std::nullopt;
  int line = 0;
  const auto [end, error] = std::from_chars(message.begin() + chunk.size(), message.end(), line);
  const std::string_view rest(end, message.end());
  if (error != std::errc{} || !rest.starts_with(": ")) return std::nullopt;
  message = rest.substr(2);
  return line;
}

std::optional<int> running_line(lua_State* lua) {
  // Finding a frame takes time in proportion to its depth.
  constexpr int deepest_level = 50;
  lua_Debug frame{};
  for (int level = 0; level < deepest_level && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (std::string_view(frame.source) == chunk_name) return frame.currentline;
  }
  return std::nullopt;
}

void load_file(lua_State* lua, std::string_view source) {
  constexpr int usual_stack_slots = 100;
  open_library(lua);
  open_handles(lua);
  // Only text: Lua does not check compiled code.
  if (luaL_loadbufferx(lua, source.data(), source.size(), chunk_name, "t") != LUA_OK)
    lua_error(lua);
  lua_call(lua, 0, 1);
  if (!lua_istable(lua, -1)) {
    fail(lua,
         "the file must end by returning a table, such as: return { turn = function(match, events) "
         "end }");
  }
  lua_setfield(lua, LUA_REGISTRYINDEX, mode_key);
  lua_checkstack(lua, usual_stack_slots);
}

}  // namespace

Sandbox::Sandbox(std::string_view source, std::string file, const Listener& listener)
    : file_(std::move(file)),
      listener_(listener),
      heap_(std::make_unique_for_overwrite<std::byte[]>(most_heap_bytes)),  // NOLINT(*-c-arrays)
      allowed_bytes_(most_loading_bytes) {
  // Not among the initialisers: it calls `allocate`, which reads members that come after it.
  lua_ = lua_newstate(allocate, this);  // NOLINT(*-prefer-member-initializer)
  lua_gc(lua_, LUA_GCSTOP);
  if (auto problem = resume([&](lua_State* lua) { load_file(lua, source); }))
    throw content::BadContent({std::move(*problem)});
  loaded_.assign(heap_.get(), heap_.get() + used_bytes_);
  allowed_bytes_ = most_heap_bytes;
}

Sandbox& Sandbox::of(lua_State* lua) {
  void* sandbox = nullptr;
  lua_getallocf(lua, &sandbox);
  return *static_cast<Sandbox*>(sandbox);
}

void Sandbox::push_mode(lua_State* lua) { lua_getfield(lua, LUA_REGISTRYINDEX, mode_key); }

void* Sandbox::allocate(void* sandbox, void* block, std::size_t old_bytes, std::size_t new_bytes) {
  constexpr std::size_t string_overhead = 32;
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  if (new_bytes == 0) return nullptr;
  if (block != nullptr && new_bytes <= old_bytes) return block;
  // For a new block, `old_bytes` is the type of what it will hold.
  const bool is_string = block == nullptr && old_bytes == LUA_TSTRING;
  if (is_string && new_bytes > most_string_bytes + string_overhead) self.passed_ = Limit::string;
  if (new_bytes > self.allowed_bytes_ - self.used_bytes_) self.passed_ = Limit::heap;
  if (self.passed_ == Limit::string || self.passed_ == Limit::heap) return nullptr;

  std::byte* const fresh = self.heap_.get() + self.used_bytes_;
  self.used_bytes_ += aligned(new_bytes);
  if (block != nullptr) std::memcpy(fresh, block, old_bytes);
  return fresh;
}

std::optional<content::Problem> Sandbox::run(Host* host, const Work& work) {
  std::memcpy(heap_.get(), loaded_.data(), loaded_.size());
  used_bytes_ = loaded_.size();
  host_ = host;
  return resume(work);
}

/// A coroutine keeps its frames after an error, so even a lack of memory has a line.
std::optional<content::Problem> Sandbox::resume(const Work& work) {
  const std::size_t cars = host_ != nullptr ? host_->car_count() : 0;
  allowed_steps_ = most_steps + more_steps_for_each_car * cars;
  steps_ = 0;
  passed_ = Limit::none;
  blamed_line_ = 0;
  lua_sethook(lua_, count_steps, LUA_MASKCOUNT, steps_per_hook);
  lua_pushcfunction(lua_, do_work);
  lua_pushlightuserdata(lua_, const_cast<Work*>(&work));
  int results = 0;
  if (lua_resume(lua_, nullptr, 1, &results) == LUA_OK) return std::nullopt;
  return fault();
}

void Sandbox::charge(double steps) {
  steps_ += steps;
  // A cost comes from a script's arguments, so it may be NaN, which would pass every later test.
  const bool is_over = steps_ > allowed_steps_ || std::isnan(steps_);
  if (is_over && passed_ == Limit::none) passed_ = Limit::steps;
  if (passed_ == Limit::none) return;
  // Whatever runs while the error unwinds, such as a `__close`, is stopped at its first step.
  lua_sethook(lua_, count_steps, LUA_MASKCOUNT, 1);
  lua_pushnil(lua_);
  lua_error(lua_);
}

content::Problem Sandbox::fault() const {
  constexpr std::size_t most_message_bytes = 400;
  content::Problem problem{file_, running_line(lua_).value_or(blamed_line_)};
  if (passed_ == Limit::steps) {
    problem.message = fmt::format("the script took more than {:.0f} steps", allowed_steps_);
  } else if (passed_ == Limit::heap) {
    problem.message =
        fmt::format("the script used more than {} MB of memory", allowed_bytes_ >> 20U);
  } else if (passed_ == Limit::string) {
    problem.message = fmt::format("a string is longer than {} bytes", most_string_bytes);
  } else if (lua_type(lua_, -1) == LUA_TSTRING) {
    std::string_view message = text_at(lua_, -1);
    problem.line = take_line(message, "mode:").value_or(problem.line);
    take_line(message, "library:");
    problem.message = one_line(message.substr(0, most_message_bytes));
  } else {
    problem.message = "the script raised an error with " + describe_at(lua_, -1);
  }
  return problem;
}

}  // namespace wreckon::script
