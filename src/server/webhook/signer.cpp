#include "webhook/signer.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace wreckon::server {
namespace signing {
namespace {

constexpr const char* how_to_make_one = "make one with: echo whsec_$(openssl rand -base64 32)";

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* room_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string key_in(std::string_view secret) {
  constexpr std::string_view prefix = "whsec_";
  constexpr int least_key_bytes = 16;
  if (secret.starts_with(prefix)) secret.remove_prefix(prefix.size());
  std::string key(secret.size(), '\0');
  // OpenSSL counts the padding as bytes.
  const auto size =
      EVP_DecodeBlock(room_in(key), bytes_of(secret), static_cast<int>(secret.size())) -
      std::ranges::count(secret, '=');
  if (size < least_key_bytes) {
    throw std::runtime_error(
        fmt::format("--webhook-secret must be whsec_ and then {} or more bytes in base64; {}",
                    least_key_bytes, how_to_make_one));
  }
  key.resize(size);
  return key;
}

std::string signature(const std::string& key, const std::string& text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> code{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), bytes_of(text), text.size(),
       code.data(), nullptr);
  std::string base64(2 * code.size(), '\0');
  base64.resize(EVP_EncodeBlock(room_in(base64), code.data(), code.size()));
  return base64;
}

}  // namespace
}  // namespace signing

WebhookSigner::WebhookSigner(const std::vector<std::string>& secrets) {
  if (secrets.empty()) {
    throw std::runtime_error(
        fmt::format("--webhook needs a --webhook-secret; {}", signing::how_to_make_one));
  }
  for (const std::string& secret : secrets) keys_.push_back(signing::key_in(secret));
}

std::vector<std::string> WebhookSigner::fields_for(const std::string& id, std::int64_t unix_time_s,
                                                   const std::string& body) const {
  const std::string text = fmt::format("{}.{}.{}", id, unix_time_s, body);
  std::string signatures = "webhook-signature:";
  for (const std::string& key : keys_) signatures += " v1," + signing::signature(key, text);
  return {"webhook-id: " + id, fmt::format("webhook-timestamp: {}", unix_time_s), signatures};
}

}  // namespace wreckon::server
