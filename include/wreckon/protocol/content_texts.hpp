#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "wreckon/protocol/messages.hpp"

namespace wreckon::protocol {

/// Gives what `write_map` and `write_catalogue` would, but writes each version once, since every
/// player of every match asks for the same few. For one thread.
class ContentTexts {
 public:
  std::string map(const nav::Atlas& atlas, const RequestId& id);
  std::string catalogue(const content::Catalogue& catalogue, const RequestId& id);

 private:
  std::string reply(const std::string& key, const std::function<std::string()>& write,
                    const RequestId& id);

  std::unordered_map<std::string, std::string> texts_;  ///< with no id
  std::size_t bytes_ = 0;
};

}  // namespace wreckon::protocol
