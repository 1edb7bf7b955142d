#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wreckon::server {

/// Signs as https://www.standardwebhooks.com specifies, once with each secret.
class WebhookSigner {
 public:
  /// Each is "whsec_" and then base64. Throws std::runtime_error if one is not, or there is none.
  explicit WebhookSigner(const std::vector<std::string>& secrets);

  /// The header fields of one try.
  std::vector<std::string> fields_for(const std::string& id, std::int64_t unix_time_s,
                                      const std::string& body) const;

 private:
  std::vector<std::string> keys_;
};

}  // namespace wreckon::server
