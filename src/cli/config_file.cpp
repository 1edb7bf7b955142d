// CLI11's own reader would put the file above the environment, and would cut a key short at a space
// or a "#".
#include "config_file.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <sstream>

namespace wreckon::cli {
namespace {

using CLI::detail::trim_copy;

/// Takes the text between quotes, or else what comes before any " #".
std::string config_value(const std::string& written) {
  const std::string text = trim_copy(written);
  if (text.starts_with("“") || text.starts_with("‘")) {
    throw std::runtime_error("use straight quotes, not curly ones");
  }
  const auto refuse_list = [] {
    throw std::runtime_error(R"(there is more than one value: write a list as "a,b")");
  };
  if (text.starts_with("[\"") || text.starts_with("['")) refuse_list();
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    return trim_copy(written.substr(0, std::min(written.find(" #"), written.find("\t#"))));
  }
  const std::size_t end = text.find(text.front(), 1);
  if (end == std::string::npos) throw std::runtime_error("the quote is never closed");
  const std::string rest = trim_copy(text.substr(end + 1));
  if (!rest.empty() && !rest.starts_with('#') && !rest.starts_with(';')) refuse_list();
  return text.substr(1, end - 1);
}

/// Does for a path what a shell would have done for the flag.
std::string with_home_folder(const CLI::Option& option, const std::string& value) {
  const bool is_path = option.get_type_name() == "FILE" || option.get_type_name() == "DIR";
  const char* const home = std::getenv("HOME");
  return is_path && home != nullptr && value.starts_with("~/") ? home + value.substr(1) : value;
}

void apply_config_line(CLI::App& command, const std::string& line, OtherOptions others) {
  if (line.empty() || line.starts_with('#') || line.starts_with(';') || line.starts_with('[')) {
    return;
  }
  const std::size_t equals = line.find('=');
  if (equals == std::string::npos) throw std::runtime_error("expected `option = value`");
  std::string name = CLI::detail::to_lower(trim_copy(line.substr(0, equals)));
  std::ranges::replace(name, '_', '-');
  CLI::Option* const option = command.get_option_no_throw("--" + name);
  if (option == nullptr || option->get_envname().empty() || name == "config") {
    if (others == OtherOptions::skip) return;
    throw std::runtime_error("unknown option \"" + name + '"');
  }
  if (!option->get_configurable()) return;
  const std::string value = config_value(line.substr(equals + 1));
  // Newer versions of CLI11 take an empty flag for true, so `public =` would let anyone in.
  const bool is_flag = option->get_items_expected_max() == 0;
  if (is_flag && value.empty()) throw std::runtime_error(name + " must be true or false");
  option->add_result(with_home_folder(*option, value))->run_callback();
}

/// With its lines ended by newlines, however they were saved.
std::string config_text(const std::string& file) {
  std::ifstream in(file);
  if (!in || std::filesystem::is_directory(file)) {
    throw std::system_error(in ? EISDIR : errno, std::generic_category(), "cannot read " + file);
  }
  std::string text(std::istreambuf_iterator<char>(in), {});
  if (text.find('\0') != std::string::npos) throw std::runtime_error(file + ": save it as UTF-8");
  boost::replace_all(text, "\xEF\xBB\xBF", "");
  boost::replace_all(text, "\u00A0", " ");  // as pasted from a web page
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

}  // namespace

void read_config_file(CLI::App& command, const std::string& file, OtherOptions others) {
  if (file.empty()) return;
  for (CLI::Option* option : command.get_options()) option->configurable(option->count() == 0);
  std::istringstream lines(config_text(file));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    try {
      apply_config_line(command, trim_copy(line), others);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(file + ':' + std::to_string(number) + ": " + error.what());
    }
  }
}

}  // namespace wreckon::cli
