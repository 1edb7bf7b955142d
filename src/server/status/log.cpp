#include "status/log.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

namespace wreckon::server::log {
namespace {

/// Writes the message so that nothing in it can pass for another line or field.
class EscapedMessage final : public spdlog::custom_flag_formatter {
 public:
  explicit EscapedMessage(bool as_json) : as_json_(as_json) {}

  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    std::string text(entry.payload.begin(), entry.payload.end());
    if (as_json_) {
      text = nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    } else {
      std::ranges::replace_if(
          text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    }
    out.append(text.data(), text.data() + text.size());
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<EscapedMessage>(as_json_);
  }

 private:
  bool as_json_;
};

}  // namespace

void set_up(const std::string& level, bool as_json) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<EscapedMessage>('*', as_json)
      .set_pattern(as_json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%*})"
                           : "%Y-%m-%dT%T.%eZ %l: %*");
  auto logger = std::make_shared<spdlog::logger>("wreckon",
                                                 std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::move(formatter));
  logger->set_level(spdlog::level::from_str(level));
  spdlog::set_default_logger(std::move(logger));
}

void write(Level level, fmt::string_view format, fmt::format_args arguments) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err};
  const auto severity = levels.at(static_cast<std::size_t>(level));
  if (spdlog::should_log(severity)) spdlog::log(severity, fmt::vformat(format, arguments));
}

}  // namespace wreckon::server::log
