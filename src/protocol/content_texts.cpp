#include "wreckon/protocol/content_texts.hpp"

namespace wreckon::protocol {

std::string ContentTexts::map(const nav::Atlas& atlas, const RequestId& id) {
  // Its checkpoints depend on which roads the catalogue's cars fit down.
  const std::string key = atlas.map().version + atlas.catalogue().version + '/' + atlas.map().name;
  return reply(key, [&] { return write_map(atlas); }, id);
}

std::string ContentTexts::catalogue(const content::Catalogue& catalogue, const RequestId& id) {
  return reply(catalogue.version, [&] { return write_catalogue(catalogue); }, id);
}

std::string ContentTexts::reply(const std::string& key, const std::function<std::string()>& write,
                                const RequestId& id) {
  constexpr std::size_t most_kept_bytes = 8 << 20;
  auto found = texts_.find(key);
  if (found == texts_.end()) {
    if (bytes_ > most_kept_bytes) *this = {};
    found = texts_.emplace(key, write()).first;
    bytes_ += found->second.size();
  }
  const std::string& text = found->second;
  if (id.json.empty()) return text;
  const std::size_t after_type = text.find(',');
  return (text.substr(0, after_type) + R"(,"id":)" + id.json).append(text, after_type);
}

}  // namespace wreckon::protocol
