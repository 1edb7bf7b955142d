#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/content/map_file.hpp"
#include "write_file.hpp"

namespace wreckon::cli {
namespace {

struct ConvertOptions {
  std::string map;
  std::string output;
  std::string catalogue;
  std::optional<double> scale;
};

void convert_map(const ConvertOptions& options) {
  const std::filesystem::path file = content::find_map(options.map);
  refuse_to_overwrite("--output", options.output, {file, options.catalogue});
  content::JsonReader reader(
      content::native_document(content::read_file(file), file, options.scale), file.string());
  const content::Map map = content::build_map(reader, file.stem().string()).map;
  if (!options.catalogue.empty()) {
    content::check_entries(reader.root(), *content::load_catalogue(options.catalogue));
  }
  reader.finish();
  if (options.output.empty()) return fmt::print("{}", map.source);
  write_file(options.output, map.source);
}

}  // namespace

void add_convert(CLI::App& app) {
  const auto options = std::make_shared<ConvertOptions>();
  CLI::App& command =
      *app.add_subcommand("convert", "Write a map in any format as a native path file");
  command.add_option("FILE", options->map, "A map file, or a shipped map's name")->required();
  command.add_option("-o,--output", options->output,
                     "The file to write (default: standard output)");
  command
      .add_option("--scale", options->scale,
                  "Multiply a line CSV's lengths, as by 10 for a 1:10 model")
      ->check(CLI::Range(1e-6, 1e6));
  command
      .add_option("--catalogue", options->catalogue, "Check the map's cars against this catalogue")
      ->envname("WRECKON_CATALOGUE");
  command.callback([options] { convert_map(*options); });
}

}  // namespace wreckon::cli
