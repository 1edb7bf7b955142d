#include "net/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <stdexcept>
#include <system_error>

namespace wreckon::server::net {
namespace {

void require_of_openssl(int status, const std::string& failure) {
  if (status == 1) return;
  const unsigned long error = ERR_get_error();
  ERR_clear_error();
  const char* const reason = ERR_reason_error_string(error);
  throw std::runtime_error(
      failure + ": " +
      (reason != nullptr ? reason : std::generic_category().message(ERR_GET_REASON(error))));
}

}  // namespace

Certificate::Certificate(std::filesystem::path chain, std::filesystem::path key)
    : chain_(std::move(chain)), key_(std::move(key)) {
  reload();
}

void Certificate::reload() {
  std::shared_ptr<SSL_CTX> fresh(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(fresh.get(), TLS1_2_VERSION);
  SSL_CTX_set_mode(fresh.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_options(fresh.get(), SSL_OP_NO_RENEGOTIATION);
  require_of_openssl(SSL_CTX_use_certificate_chain_file(fresh.get(), chain_.c_str()),
                     "cannot use the certificate " + chain_.string());
  require_of_openssl(SSL_CTX_use_PrivateKey_file(fresh.get(), key_.c_str(), SSL_FILETYPE_PEM),
                     "cannot use the key " + key_.string());
  require_of_openssl(SSL_CTX_check_private_key(fresh.get()),
                     key_.string() + " is not the key of " + chain_.string());
  const std::scoped_lock lock(mutex_);
  context_ = std::move(fresh);
}

std::shared_ptr<ssl_ctx_st> Certificate::context() const {
  const std::scoped_lock lock(mutex_);
  return context_;
}

Tls::Tls(const Certificate& certificate)
    : session_(SSL_new(certificate.context().get()), SSL_free) {
  SSL_set_bio(session_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(session_.get());
}

bool Tls::is_established() const { return SSL_is_init_finished(session_.get()) == 1; }

bool Tls::decrypt(std::string_view received, std::string& plain) {
  ERR_clear_error();
  BIO_write(SSL_get_rbio(session_.get()), received.data(), static_cast<int>(received.size()));
  std::array<char, 4096> piece;
  for (;;) {
    const int size = SSL_read(session_.get(), piece.data(), piece.size());
    if (size <= 0) return SSL_get_error(session_.get(), size) == SSL_ERROR_WANT_READ;
    plain.append(piece.data(), size);
  }
}

void Tls::encrypt(std::string_view plain, std::string& wire) {
  if (!plain.empty()) SSL_write(session_.get(), plain.data(), static_cast<int>(plain.size()));
  BIO* const records = SSL_get_wbio(session_.get());
  const std::size_t size = BIO_ctrl_pending(records);
  wire.resize(wire.size() + size);
  BIO_read(records, wire.data() + wire.size() - size, static_cast<int>(size));
}

void Tls::close(std::string& wire) {
  SSL_shutdown(session_.get());
  encrypt({}, wire);
}

}  // namespace wreckon::server::net
