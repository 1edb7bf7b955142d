// The client's own reader fails on a file with Windows line endings, and does not say why.
#include "nats/credentials.hpp"

#include <nats/nats.h>

#include <cstring>
#include <fstream>

namespace wreckon::store::nats {
namespace {

constexpr std::string_view jwt_start = "eyJ";
constexpr std::string_view user_seed_start = "SU";

std::string word_in_file(const void* path, std::string_view start) {
  std::ifstream file(*static_cast<const std::filesystem::path*>(path));
  for (std::string word; file >> word;) {
    if (word.starts_with(start)) return word;
  }
  return "";
}

natsStatus give_jwt(char** jwt, char** /*error*/, void* path) {
  *jwt = strdup(word_in_file(path, jwt_start).c_str());
  return NATS_OK;
}

natsStatus sign_nonce(char** /*error*/, unsigned char** signature, int* size, const char* nonce,
                      void* path) {
  return nats_Sign(word_in_file(path, user_seed_start).c_str(), nonce, signature, size);
}

}  // namespace

void use_credentials(natsOptions* settings, const std::filesystem::path& file) {
  if (!std::ifstream(file)) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  }
  if (word_in_file(&file, jwt_start).empty() || word_in_file(&file, user_seed_start).empty()) {
    throw std::runtime_error(file.string() + " does not hold a NATS user's JWT and seed");
  }
  void* const path = const_cast<std::filesystem::path*>(&file);
  natsOptions_SetUserCredentialsCallbacks(settings, give_jwt, path, sign_nonce, path);
}

}  // namespace wreckon::store::nats
