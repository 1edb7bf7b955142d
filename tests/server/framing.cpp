#include "net/framing.hpp"

#include <random>
#include <vector>

#include "support/catch.hpp"

namespace wreckon::server::net {
namespace {

constexpr std::size_t longest_message = 1000;

/// A client's text frame, masked with zeros.
std::string text_frame(const std::string& text) {
  std::string frame = "\x81";
  if (text.size() < 126) {
    frame += static_cast<char>(0x80 | text.size());
  } else {
    frame += {'\xfe', static_cast<char>(text.size() >> 8), static_cast<char>(text.size())};
  }
  return frame + std::string(4, '\0') + text;
}

TEST_CASE("messages come out whole, or as too long, however their bytes arrive") {
  const bool is_websocket = GENERATE(false, true);
  std::mt19937 dice(GENERATE(range(0, 20)));
  const HttpRequest handshake{.method = "GET",
                              .fields = {{"host", "localhost"},
                                         {"upgrade", "websocket"},
                                         {"connection", "upgrade"},
                                         {"sec-websocket-version", "13"},
                                         {"sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA=="}}};
  std::string output;
  const auto framing = is_websocket ? make_websocket_framing(handshake, longest_message, output)
                                    : make_line_framing(longest_message, output);

  std::string stream;
  std::vector<std::string> expected;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    const std::vector<std::size_t> sizes{1, 125, 126, 512, 999, 1000, 1001, 5000};
    const std::string text(sizes[dice() % sizes.size()], letter);
    stream += is_websocket ? text_frame(text) : text + '\n';
    expected.push_back(text.size() > longest_message ? "too long" : text);
  }

  std::vector<std::string> received;
  for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
    size = 1 + dice() % (1U << (dice() % 13));
    framing->receive(std::string_view(stream).substr(at, size));
    for (Incoming next = framing->next(); !std::holds_alternative<NeedsMoreBytes>(next);
         next = framing->next()) {
      received.emplace_back(
          std::holds_alternative<Oversized>(next) ? "too long" : std::get<std::string_view>(next));
    }
  }
  std::erase(received, "");
  CHECK(received == expected);
}

}  // namespace
}  // namespace wreckon::server::net
