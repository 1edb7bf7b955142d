#include "json_writer.hpp"
#include "wreckon/protocol/messages.hpp"

// What a player who has been away asks for.
namespace wreckon::protocol {

std::string write_matches(std::span<const OwnMatch> matches, const std::optional<std::string>& next,
                          const RequestId& id) {
  JsonWriter out = begin_message("matches", id);
  out.key("matches");
  out.open('[');
  for (const OwnMatch& match : matches) {
    out.open('{');
    out.members(match.summary);
    out.member("role", match.role);
    out.member("private", match.is_private);
    out.member("invite", match.invite);
    out.member("awaited", match.awaited);
    out.member("remaining_ms", match.remaining_ms);
    out.close('}');
  }
  out.close(']');
  out.member("next", next);
  return end_message(std::move(out));
}

std::string write_missed(std::span<const std::string_view> messages,
                         std::span<const std::string_view> chat, const RequestId& id) {
  const auto as_written = [](std::string_view message) { return wire::Verbatim{message}; };
  JsonWriter out = begin_message("missed", id);
  out.member("messages", wire::each(messages, as_written));
  out.member("chat", wire::each(chat, as_written));
  return end_message(std::move(out));
}

}  // namespace wreckon::protocol
