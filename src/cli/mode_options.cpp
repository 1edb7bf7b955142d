#include "mode_options.hpp"

#include <fmt/format.h>

#include <CLI/Error.hpp>
#include <charconv>

#include "wreckon/content/map_file.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/game/scripts.hpp"
#include "wreckon/script/files.hpp"

namespace wreckon::cli {
namespace {

/// The script says which type it wants, so that a word may look like a number.
script::OptionValue option_value(const nav::Atlas& atlas, std::string_view name,
                                 const std::string& text) {
  const auto wants_text = [&](const script::OptionRule& rule) {
    return rule.usual.name == name && std::holds_alternative<std::string>(rule.usual.value);
  };
  if (atlas.script() && std::ranges::any_of(atlas.script()->manifest().options, wants_text))
    return text;
  if (text == "true" || text == "false") return text == "true";
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && stop == text.data() + text.size()) return number;
  return text;
}

}  // namespace

nav::AtlasPtr choose_mode(const nav::AtlasPtr& atlas, const std::filesystem::path& map_file,
                          const std::optional<std::string>& mode,
                          std::span<const std::string> options, game::Setup& setup) {
  const script::Listener listener{
      [](const std::string& line) { fmt::print(stderr, "{}\n", line); }};
  nav::AtlasPtr chosen;
  if (mode && content::has_script_extension(*mode)) {
    chosen = nav::with_script(atlas, script::load_script(*mode, listener));
    setup.mode = game::Mode::named(chosen->script()->name());
  } else {
    if (mode) setup.mode = game::Mode::named(*mode);
    if (mode && !setup.mode) {
      throw CLI::ValidationError(
          "--mode", fmt::format("needs a .lua file, or a name of {}", game::Mode::naming_rule));
    }
    try {
      chosen = game::with_script_for(atlas, setup.mode, map_file, listener);
    } catch (const Refusal& unknown) {
      if (mode) throw CLI::ValidationError("--mode", unknown.what());
      throw;
    }
  }
  for (const std::string& option : options) {
    const std::size_t equals = option.find('=');
    if (equals == option.npos)
      throw std::runtime_error("--option needs NAME=VALUE, not " + content::in_quotes(option));
    const std::string name = option.substr(0, equals);
    std::erase_if(setup.options, [&](const script::Option& old) { return old.name == name; });
    setup.options.push_back({name, option_value(*chosen, name, option.substr(equals + 1))});
  }
  return chosen;
}

}  // namespace wreckon::cli
