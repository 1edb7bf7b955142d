#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "commands.hpp"
#include "common_options.hpp"
#include "route/picture.hpp"
#include "route/query_lines.hpp"
#include "wreckon/content/json.hpp"
#include "wreckon/content/load.hpp"
#include "write_file.hpp"

namespace wreckon::cli {
namespace route {
namespace {

constexpr std::size_t most_drawn_routes = 16;

struct Options {
  std::string map;
  std::vector<double> from;
  std::vector<double> to;
  std::string queries;
  std::string chassis;
  std::string catalogue;
  std::string svg;
  bool json = false;
};

Query query_from(const Options& options, const Defaults& defaults) {
  try {
    return read_query(fmt::format(R"({{"from":[{}],"to":[{}]}})", fmt::join(options.from, ","),
                                  fmt::join(options.to, ",")),
                      defaults);
  } catch (const content::BadContent& bad) {
    const content::Problem& problem = bad.problems().front();
    if (problem.where.empty()) throw CLI::ValidationError("--from and --to take finite numbers");
    throw CLI::ValidationError("--" + problem.where, problem.message);
  }
}

/// A bad line gets an answer too, so that answers stay in step with queries.
void refuse(const content::BadContent& bad, const std::string& file, int line) {
  std::vector<std::string> messages;
  for (content::Problem problem : bad.problems()) {
    problem.file = file;
    problem.line = line;
    messages.push_back(describe(problem));
  }
  fmt::print(stderr, "{}\n", fmt::join(messages, "\n"));
  fmt::print(R"({{"found":false,"reason":"bad_query","message":{}}})"
             "\n",
             compact_json(content::Json::of_string(messages.front())));
}

/// False if any line was bad. `drawn` gets the first few queries.
bool answer_lines(const std::string& file, const Defaults& defaults, Router& router,
                  std::vector<Query>& drawn) {
  QueryLines lines(file);
  bool all_good = true;
  while (const auto line = lines.next()) {
    try {
      const Query query = read_query(*line, defaults);
      fmt::print("{}\n", json_of(router.answer(query)));
      if (drawn.size() < most_drawn_routes) drawn.push_back(query);
    } catch (const content::BadContent& bad) {
      refuse(bad, file, lines.number());
      all_good = false;
    }
    std::fflush(stdout);
  }
  return all_good;
}

void run(const Options& options) {
  if (options.queries.empty() && options.from.empty()) {
    throw CLI::RequiredError("--from with --to, or --queries,");
  }
  refuse_to_overwrite("--svg", options.svg,
                      {content::find_map(options.map), options.catalogue, options.queries});
  const auto map = content::load_map(options.map);
  const auto catalogue = content::load_catalogue(options.catalogue);
  const content::Index chassis = options.chassis.empty()
                                     ? catalogue->default_chassis
                                     : catalogue->chassis_named(options.chassis);
  const std::string extension = std::filesystem::path(options.map).extension();
  const Defaults defaults{*catalogue, nav::shape_of(catalogue->chassis[chassis]),
                          map->cells && boost::iequals(extension, ".map")};
  Router router(*map, defaults.in_cells);

  std::vector<Query> drawn;
  bool all_good = true;
  if (options.queries.empty()) {
    const Answer answer = router.answer(drawn.emplace_back(query_from(options, defaults)));
    fmt::print("{}\n", options.json ? json_of(answer) : summary_of(answer));
  } else {
    all_good = answer_lines(options.queries, defaults, router, drawn);
  }
  if (!options.svg.empty()) {
    if (drawn.empty()) throw std::runtime_error(options.queries + ": there is no query to draw");
    picture_of(*map, router, drawn).save(options.svg);
  }
  if (!all_good) throw CLI::RuntimeError();
}

}  // namespace
}  // namespace route

void add_route(CLI::App& app) {
  const auto options = std::make_shared<route::Options>();
  CLI::App& command = *app.add_subcommand("route", "Ask whether a car can get from here to there");
  command.add_option("MAP", options->map, "A map file, or a shipped map's name")->required();
  const auto add_end = [&](const char* name, std::vector<double>& end, const char* help) {
    return command.add_option(name, end, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("X,Y[,H]");
  };
  CLI::Option* from =
      add_end("--from", options->from,
              "The body's centre; with a heading in radians, a car's route is found");
  CLI::Option* to = add_end("--to", options->to, "The goal, likewise");
  from->needs(to);
  to->needs(from);
  command
      .add_option("--queries", options->queries, "A JSON query on each line; - for standard input")
      ->option_text("FILE")
      ->excludes(from, to);
  command.add_option("--chassis", options->chassis, "The car, where a query gives none")
      ->option_text("NAME");
  add_catalogue_option(command, options->catalogue);
  command.add_flag("--json", options->json, "Answer in JSON, as --queries always does");
  command.add_option("--svg", options->svg, "Draw the route, the searched cells and the fields")
      ->option_text("FILE");
  command.callback([options] { route::run(*options); });
}

}  // namespace wreckon::cli
