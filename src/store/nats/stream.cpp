#include "nats/stream.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "records.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {
namespace {

using Json = nlohmann::json;

// JetStream's error codes.
constexpr int no_such_message = 10037;
constexpr int no_such_stream = 10059;
constexpr int not_a_cluster = 10074;
constexpr int status_unavailable = 503;

constexpr std::string_view format_label = "Wreckon journal, format ";
constexpr int cluster_replicas = 3;
constexpr std::size_t widest_read = 128;

struct Piece {
  std::size_t count = 0;
  std::string bytes;
};
BOOST_DESCRIBE_STRUCT(Piece, (), (count, bytes))

/// Nothing if the reply is the `expected` error. Throws at any other.
std::optional<Json> read_reply(const std::string& text, int expected = -1) {
  Json reply = Json::parse(text, nullptr, false);
  if (!reply.is_object()) throw std::runtime_error("NATS gave an answer that is not JetStream's");
  const auto error = reply.find("error");
  if (error == reply.end()) return reply;
  if (error->value("err_code", 0) == expected) return std::nullopt;
  const std::string description = error->value("description", "");
  if (error->value("code", 0) == status_unavailable) throw Unreachable(description);
  throw std::runtime_error("NATS refused: " + description);
}

Request api_request(std::string_view verb, const std::string& stream, const Json& body) {
  return {fmt::format("$JS.API.STREAM.{}.{}", verb, stream), body.dump()};
}

std::optional<Json> ask(Connection& connection, const Request& request, int expected = -1) {
  return read_reply(connection.request({&request, 1}).front(), expected);
}

std::string from_base64(const std::string& text) {
  std::string bytes(text.size() / 4 * 3, '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                  reinterpret_cast<const unsigned char*>(text.data()),
                  static_cast<int>(text.size()));
  bytes.resize(bytes.size() - (text.size() - (text.find_last_not_of('=') + 1)));
  return bytes;
}

/// The stream's configuration, if it exists.
std::optional<Json> configuration_of(Connection& connection, const std::string& stream) {
  const auto info = ask(connection, api_request("INFO", stream, Json::object()), no_such_stream);
  if (!info) return std::nullopt;
  const std::string label = info->at("config").value("description", "");
  if (!label.starts_with(format_label)) {
    throw std::runtime_error("the NATS stream " + stream + " is not Wreckon's");
  }
  check_format(std::atoi(label.c_str() + format_label.size()), "the NATS stream " + stream);
  return info->at("config");
}

}  // namespace

Stream::Stream(Connection& connection, const std::string& fleet, const std::string& name)
    : connection_(connection), name_(fleet + '_' + name), prefix_(fleet + '.' + name + '.') {}

bool Stream::exists() const { return configuration_of(connection_, name_).has_value(); }

void Stream::establish(const StreamLimits& limits, int replicas) const {
  const std::chrono::nanoseconds age = limits.age;
  const Json limited{{"max_age", age.count()}, {"max_bytes", limits.bytes}};
  if (const auto existing = configuration_of(connection_, name_)) {
    Json wanted = *existing;
    wanted.update(limited);
    if (replicas > 0) wanted["num_replicas"] = replicas;
    if (wanted == *existing) return;
    wanted.erase("duplicate_window");  // it may not exceed the new age
    ask(connection_, api_request("UPDATE", name_, wanted));
    return;
  }
  Json wanted{{"name", name_},
              {"description", fmt::format("{}{}", format_label, format_version)},
              {"subjects", {prefix_ + '>'}},
              {"storage", "file"},
              {"max_msgs_per_subject", limits.latest_only ? 1 : -1},
              {"num_replicas", replicas > 0 ? replicas : cluster_replicas}};
  wanted.update(limited);
  if (ask(connection_, api_request("CREATE", name_, wanted), replicas > 0 ? -1 : not_a_cluster)) {
    return;
  }
  establish(limits, 1);
}

std::vector<std::uint64_t> Stream::put(std::vector<Message> messages) const {
  std::vector<Request> requests;
  requests.reserve(messages.size());
  for (Message& message : messages) {
    requests.push_back({prefix_ + message.key, std::move(message.body)});
  }
  std::vector<std::uint64_t> sequences;
  sequences.reserve(requests.size());
  for (const std::string& text : connection_.request(requests)) {
    sequences.push_back(read_reply(text)->at("seq"));
  }
  return sequences;
}

std::vector<std::uint64_t> Stream::race(const std::vector<Message>& messages) const {
  std::vector<std::string> keys(messages.size());
  std::ranges::transform(messages, keys.begin(), &Message::key);
  std::vector<std::uint64_t> sequences = put(messages);
  // Every replica holds a prefix of the stream, so even one that lags names the winner or nobody.
  const auto winners = first(keys);
  std::vector<std::uint64_t> needless;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    if (!winners[i]) throw Unreachable("its leader is catching up");
    if (winners[i]->sequence < sequences[i]) needless.push_back(sequences[i]);
    sequences[i] = winners[i]->body == messages[i].body ? winners[i]->sequence : 0;
  }
  erase(needless);
  return sequences;
}

std::vector<std::optional<Message>> Stream::first(const std::vector<std::string>& keys) const {
  std::vector<Request> requests;
  requests.reserve(keys.size());
  for (const std::string& key : keys) requests.push_back(next_request(key, 1));
  return get(requests);
}

std::vector<std::optional<Message>> Stream::last(const std::vector<std::string>& keys) const {
  std::vector<Request> requests;
  requests.reserve(keys.size());
  for (const std::string& key : keys) {
    requests.push_back(api_request("MSG.GET", name_, {{"last_by_subj", prefix_ + key}}));
  }
  return get(requests);
}

std::optional<Message> Stream::last(const std::string& key) const {
  return std::move(last(std::vector{key}).front());
}

std::optional<Message> Stream::next(const std::string& key, std::uint64_t sequence) const {
  return std::move(get({next_request(key, sequence)}).front());
}

void Stream::read_from(std::uint64_t sequence, const std::function<void(Message&)>& visit) const {
  for (std::size_t width = 1;; width = std::min(4 * width, widest_read)) {
    const std::uint64_t first = sequence;
    std::vector<Request> requests;
    requests.reserve(width);
    for (std::size_t i = 0; i < width; ++i) requests.push_back(next_request(">", first + i));
    auto messages = get(requests);
    // Erased messages leave gaps, and the requests that began inside a gap are passed over.
    while (sequence < first + width) {
      auto& message = messages[sequence - first];
      if (!message) return;
      sequence = message->sequence + 1;
      visit(*message);
    }
  }
}

std::vector<std::string> Stream::keys(const std::string& pattern) const {
  std::vector<std::string> keys;
  for (;;) {
    const Json filter{{"subjects_filter", prefix_ + pattern}, {"offset", keys.size()}};
    const Json info = *ask(connection_, api_request("INFO", name_, filter));
    const Json page = info.at("state").value("subjects", Json::object());
    for (const auto& item : page.items()) keys.push_back(item.key().substr(prefix_.size()));
    if (page.empty() || keys.size() >= info.value("total", 0U)) return keys;
  }
}

void Stream::erase(const std::vector<std::uint64_t>& sequences) const {
  std::vector<Request> requests;
  requests.reserve(sequences.size());
  for (const std::uint64_t sequence : sequences) {
    requests.push_back(api_request("MSG.DELETE", name_, {{"seq", sequence}, {"no_erase", true}}));
  }
  for (const std::string& text : connection_.request(requests)) {
    try {
      read_reply(text);
    } catch (const Unreachable&) {
      throw;
    } catch (const std::runtime_error&) {
      continue;  // it has gone already, which has several error codes
    }
  }
}

void Stream::erase_before(const std::string& pattern, std::uint64_t sequence) const {
  std::vector<std::uint64_t> found;
  for (auto message = next(pattern, 1); message && message->sequence < sequence;
       message = next(pattern, message->sequence + 1)) {
    found.push_back(message->sequence);
  }
  for (; !found.empty(); found.pop_back()) erase({found.back()});
}

void Stream::add_pieces(std::vector<Message>& messages, const std::string& key,
                        std::string_view bytes) const {
  const std::size_t count = bytes.size() / piece_bytes() + 1;
  // Piece 0 goes last, so that whoever finds it finds them all.
  for (std::size_t index = count; index-- > 0;) {
    const Piece piece{count, std::string(bytes.substr(index * piece_bytes(), piece_bytes()))};
    messages.push_back({fmt::format("{}.{}", key, index), encode(piece)});
  }
}

std::optional<std::string> Stream::join_pieces(const std::string& key) const {
  std::string bytes;
  for (std::size_t index = 0, count = 1; index < count; ++index) {
    const auto message = last(fmt::format("{}.{}", key, index));
    if (!message) return std::nullopt;
    const auto piece = decode<Piece>(message->body);
    count = piece.count;
    bytes += piece.bytes;
  }
  return bytes;
}

void Stream::read_joined(
    const std::function<void(const std::string& key, const std::string& bytes)>& visit) const {
  read_from(1, [&](const Message& message) {
    if (!message.key.ends_with(".0")) return;
    const std::string key = message.key.substr(0, message.key.rfind('.'));
    const auto piece = decode<Piece>(message.body);
    if (piece.count == 1) return visit(key, piece.bytes);
    if (const auto bytes = join_pieces(key)) visit(key, *bytes);
  });
}

std::vector<std::optional<Message>> Stream::get(const std::vector<Request>& requests) const {
  std::vector<std::optional<Message>> messages;
  for (const std::string& text : connection_.request(requests)) {
    auto& message = messages.emplace_back();
    if (const auto reply = read_reply(text, no_such_message)) {
      const Json& found = reply->at("message");
      message = {found.at("subject").get<std::string>().substr(prefix_.size()),
                 from_base64(found.value("data", "")), found.at("seq")};
    }
  }
  return messages;
}

Request Stream::next_request(const std::string& key, std::uint64_t sequence) const {
  return api_request("MSG.GET", name_, {{"seq", sequence}, {"next_by_subj", prefix_ + key}});
}

std::string key_part(const std::string& key, std::size_t index) {
  std::size_t begin = 0;
  for (; index > 0; --index) begin = key.find('.', begin) + 1;
  return key.substr(begin, key.find('.', begin) - begin);
}

}  // namespace wreckon::store::nats
