#include "manual.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace wreckon::cli {
namespace {

constexpr std::string_view manual_ending = R"(.SH EXIT STATUS
0 when done, 1 for bad input or a failure, and 2 for bad usage.
.SH FILES
.TP
.I /etc/wreckon/wreckon.conf
The settings of the systemd service.
.TP
.I /var/lib/wreckon
The service's journal.
.SH SEE ALSO
The tutorials and the full reference start at
.IR /usr/share/doc/wreckon/README.md .
)";

std::string roff_text(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "`", "\\(ga");
  return "\\&" + text;  // so that a full stop at the start is no roff request
}

std::string option_paragraph(const CLI::Option& option) {
  std::string title = option.get_name(false, true);
  if (option.get_positional()) {
    title = boost::to_upper_copy(option.get_name());
  } else if (option.get_items_expected_max() > 0) {
    title += ' ' + option.get_type_name();
  }
  std::string text = option.get_description() + '.';
  if (!option.get_default_str().empty() && option.get_items_expected_max() > 0) {
    text += " Default: " + option.get_default_str() + '.';
  }
  if (!option.get_envname().empty()) text += " Variable: " + option.get_envname() + '.';
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff_text(title), roff_text(text));
}

std::string command_sections(const CLI::App& parent, const std::string& prefix) {
  std::string text;
  for (const CLI::App* command : parent.get_subcommands({})) {
    const std::string name = prefix + ' ' + command->get_name();
    text += fmt::format(".SS {}\n{}.\n", name, roff_text(command->get_description()));
    if (!command->get_footer().empty()) text += roff_text(command->get_footer()) + '\n';
    for (const CLI::Option* option : command->get_options()) {
      const bool hidden = option->get_group().empty();
      if (!hidden && option != command->get_help_ptr()) text += option_paragraph(*option);
    }
    text += command_sections(*command, name);
  }
  return text;
}

}  // namespace

std::string manual_page(const CLI::App& program) {
  return fmt::format(R"(.TH WRECKON 1 "" "Wreckon {}"
.ad l
.nh
.SH NAME
wreckon \- {}
.SH SYNOPSIS
.B wreckon
.I COMMAND
.RI [ OPTION ]...
.br
.B wreckon
.RI [ COMMAND ]
.B \-\-help
.br
.B wreckon \-\-version
.SH COMMANDS
{}{})",
                     program.version(), program.get_description(),
                     command_sections(program, program.get_name()), manual_ending);
}

}  // namespace wreckon::cli
