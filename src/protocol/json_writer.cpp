#include "json_writer.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace wreckon::protocol {

void JsonWriter::string(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    append('"');
    append(text);
    append('"');
  } else {
    append(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  append(',');
}

void JsonWriter::grow(std::size_t bytes) { text_.resize(2 * (used_ + bytes)); }

JsonWriter begin_message(std::string_view type, const RequestId& id, std::size_t expected_bytes) {
  JsonWriter out(expected_bytes);
  out.open('{');
  out.member("type", type);
  if (!id.json.empty()) out.member("id", wire::Verbatim{id.json});
  return out;
}

std::string end_message(JsonWriter&& out) {
  out.close('}');
  return std::move(out).finish();
}

}  // namespace wreckon::protocol
