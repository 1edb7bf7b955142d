#include "wreckon/script/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "limits.hpp"
#include "sandbox.hpp"
#include "wreckon/content/mode.hpp"
#include "wreckon/core/digest.hpp"
#include "wreckon/core/text.hpp"

namespace wreckon::script {
namespace {

std::optional<std::string> why_unusable(const std::string& name, std::string_view source) {
  const auto mode = content::Mode::named(name);
  if (!mode) return fmt::format("rename the file: a mode's name is {}", content::Mode::naming_rule);
  if (!mode->traits().is_scripted)
    return fmt::format("rename the file: {} is a built-in mode", name);
  if (source.size() > most_source_bytes)
    return fmt::format("the file is over the limit of {} KB", most_source_bytes >> 10U);
  if (source.find('\0') != source.npos)
    return "the file holds NUL bytes, as UTF-16 and compiled files do; save it as UTF-8 text";
  return std::nullopt;
}

}  // namespace

Script::Script(std::string source, const std::string& file, Listener listener)
    : name_(std::filesystem::path(file).stem()),
      source_(std::move(source)),
      version_(digest(source_)),
      listener_(std::move(listener)) {
  if (auto why = why_unusable(name_, source_)) throw content::BadContent({{file, 0, "", *why}});
  Sandbox trial(without_byte_order_mark(source_), file, listener_);
  manifest_ = read_manifest(trial, source_, file);
}

Script::~Script() = default;

std::unique_ptr<Sandbox> Script::take_sandbox() const {
  if (const std::scoped_lock lock(mutex_); !spare_.empty()) {
    std::unique_ptr<Sandbox> sandbox = std::move(spare_.back());
    spare_.pop_back();
    return sandbox;
  }
  // Faults are stored and shown to clients, so they do not name the folder.
  return std::make_unique<Sandbox>(without_byte_order_mark(source_), name_ + ".lua", listener_);
}

std::optional<content::Problem> Script::run(Host& host,
                                            const std::function<void(lua_State*)>& work) const {
  std::unique_ptr<Sandbox> sandbox = take_sandbox();
  auto fault = sandbox->run(&host, [&](lua_State* lua) {
    if (!listener_.change_lost) return work(lua);
    std::ranges::for_each(variables_changed_by(lua, work), listener_.change_lost);
  });
  // After a fault it may have touched its whole heap, which is better given back.
  if (fault) return fault;
  const std::scoped_lock lock(mutex_);
  spare_.push_back(std::move(sandbox));
  return std::nullopt;
}

std::size_t Script::state_count() const {
  const std::scoped_lock lock(mutex_);
  return spare_.size();
}

}  // namespace wreckon::script
