#include "wreckon/script/files.hpp"

#include <algorithm>

#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/content/map_file.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::script {

namespace fs = std::filesystem;

static std::vector<fs::path> scripts_in(const fs::path& folder) {
  std::error_code missing;
  if (!fs::is_directory(folder, missing)) return {};
  return content::list_map_folder(folder).scripts;
}

ScriptPtr load_script(const fs::path& file, Listener listener) {
  return std::make_shared<const Script>(content::read_file(file), file.string(),
                                        std::move(listener));
}

std::vector<fs::path> shipped_scripts() { return scripts_in(content::shipped_folder() / "paths"); }

fs::path find_script(std::string_view name, const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& files : {scripts_in(folder.empty() ? "." : folder), shipped_scripts()}) {
    for (const fs::path& file : files) {
      if (file.stem() == name) return file;
      names.push_back(file.stem());
    }
  }
  throw Refusal("bad_setup", unknown_mode(name, names));
}

std::string unknown_mode(std::string_view name, std::span<const std::string> scripts) {
  std::vector<std::string> names = content::Mode::built_in_names();
  for (const std::string& script : scripts) {
    if (std::ranges::count(names, script) == 0) names.push_back(script);
  }
  return content::unknown_name("mode", name, names);
}

}  // namespace wreckon::script
