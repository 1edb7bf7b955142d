#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

struct ssl_ctx_st;
struct ssl_st;

namespace wreckon::server::net {

/// The server's certificate and key, shared by all threads.
class Certificate {
 public:
  /// This and `reload` throw std::runtime_error, and a failed reload changes nothing.
  Certificate(std::filesystem::path chain, std::filesystem::path key);
  void reload();
  std::shared_ptr<ssl_ctx_st> context() const;

 private:
  std::filesystem::path chain_;
  std::filesystem::path key_;
  mutable std::mutex mutex_;
  std::shared_ptr<ssl_ctx_st> context_;
};

/// The server's end of one TLS session. It does no I/O, so it can move between threads.
class Tls {
 public:
  explicit Tls(const Certificate& certificate);

  /// Whether the handshake is over, so that there may be `plain` text to send.
  bool is_established() const;
  /// Appends to `plain` what `received` completes. False once the session has ended or failed.
  bool decrypt(std::string_view received, std::string& plain);
  /// Appends to `wire` all that is to be sent: any handshake, and then `plain`.
  void encrypt(std::string_view plain, std::string& wire);
  void close(std::string& wire);

 private:
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

}  // namespace wreckon::server::net
