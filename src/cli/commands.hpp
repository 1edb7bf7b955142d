#pragma once

namespace CLI {
class App;
}

namespace wreckon::cli {

// Each adds one subcommand, whose callback does the work. A callback reports bad input by throwing
// a std::exception (exit status 1), and bad usage by throwing a CLI::ParseError (exit status 2).
// To exit with 1 when it has already said why, it throws CLI::RuntimeError.
void add_serve(CLI::App& app);
void add_simulate(CLI::App& app);
void add_tournament(CLI::App& app);
void add_check(CLI::App& app);
void add_convert(CLI::App& app);
void add_route(CLI::App& app);
void add_replay(CLI::App& app);
void add_loadtest(CLI::App& app);
void add_admin(CLI::App& app);
void add_backup(CLI::App& app);
void add_restore(CLI::App& app);

}  // namespace wreckon::cli
