// Any line is either a request or a refusal, and the reply to it is one line of JSON.

#include "wreckon/protocol/requests.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "wreckon/core/refusal.hpp"
#include "wreckon/protocol/messages.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace protocol = wreckon::protocol;
  protocol::RequestId id;
  protocol::Message reply = protocol::message::Pong{};
  try {
    protocol::parse_request({reinterpret_cast<const char*>(data), size}, id);
  } catch (const wreckon::Refusal& refusal) {
    reply = protocol::message::Error{refusal.code(), refusal.what()};
  }
  const std::string line = protocol::write_message(reply, id);
  if (line.find('\n') != std::string::npos || !nlohmann::json::accept(line)) std::abort();
  return 0;
}
