#include "network.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>
#include <optional>

#include "wreckon/core/address.hpp"

namespace wreckon::loadtest {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;
using Tcp = asio::ip::tcp;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<Tcp, Executor>;

constexpr std::size_t read_bytes = 4096;
constexpr std::size_t longest_short_frame = 125;

/// A socket, with or without TLS.
class Stream {
 public:
  using executor_type = Executor;

  explicit Stream(asio::io_context& io) : socket_(io) {}
  Executor get_executor() { return socket_.get_executor(); }
  Socket& next_layer() { return socket_; }

  void secure(asio::ssl::context& trust, const std::string& host,
              std::function<void(error_code)> done) {
    tls_.emplace(socket_, trust);
    tls_->set_verify_callback(asio::ssl::host_name_verification(host));
    SSL_set_tlsext_host_name(tls_->native_handle(), host.c_str());
    tls_->async_handshake(asio::ssl::stream_base::client, std::move(done));
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    if (!tls_) return socket_.async_read_some(buffers, std::move(handler));
    tls_->async_read_some(first_of<asio::mutable_buffer>(buffers), erased(std::move(handler)));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    if (!tls_) return socket_.async_write_some(buffers, std::move(handler));
    tls_->async_write_some(first_of<asio::const_buffer>(buffers), erased(std::move(handler)));
  }

  template <class Handler>
  friend void async_teardown(beast::role_type /*role*/, Stream& stream, Handler handler) {
    asio::post(stream.get_executor(), beast::bind_front_handler(std::move(handler), error_code{}));
  }

 private:
  // With one type of buffer and of handler, TLS is compiled once.
  template <class Buffer, class Buffers>
  static Buffer first_of(const Buffers& buffers) {
    for (const Buffer buffer : beast::buffers_range_ref(buffers)) {
      if (buffer.size() > 0) return buffer;
    }
    return {};
  }

  template <class Handler>
  static std::function<void(error_code, std::size_t)> erased(Handler handler) {
    return [kept = std::make_shared<Handler>(std::move(handler))](
               error_code error, std::size_t size) { (*kept)(error, size); };
  }

  Socket socket_;
  std::optional<asio::ssl::stream<Socket&>> tls_;
};

class SocketLink final : public Link, public std::enable_shared_from_this<SocketLink> {
 public:
  SocketLink(asio::io_context& io, asio::ssl::context& trust, Target target, Listener& listener)
      : target_(std::move(target)), trust_(trust), listener_(&listener), stream_(io) {}

  void open() {
    error_code error;
    const auto endpoints = Tcp::resolver(stream_.get_executor())
                               .resolve(target_.host, std::to_string(target_.port), error);
    if (error) {
      return asio::post(stream_.get_executor(), std::bind_front(then(&SocketLink::secure), error));
    }
    asio::async_connect(stream_.next_layer(), endpoints, then(&SocketLink::secure));
  }

  void send(std::string message) override {
    if (!target_.websocket) message += '\n';
    outbox_.push_back(std::move(message));
    if (is_open_ && outbox_.size() == 1) write();
  }

  void close() override {
    listener_ = nullptr;
    beast::close_socket(stream_.next_layer());
  }

 private:
  /// A handler that goes on to the next step, or reports the error.
  struct Then {
    std::shared_ptr<SocketLink> link;
    void (SocketLink::*step)();

    template <class... Results>
    void operator()(error_code error, const Results&... /*results*/) const {
      Listener* const listener = link->listener_;
      if (listener == nullptr) return;
      if (!error) return (*link.*step)();
      link->close();
      listener->on_closed(link->target_.host + ':' + std::to_string(link->target_.port) + ": " +
                          error.message());
    }
  };
  Then then(void (SocketLink::*step)()) { return {shared_from_this(), step}; }

  void secure() {
    stream_.next_layer().set_option(Tcp::no_delay(true));
    if (!target_.tls) return upgrade();
    stream_.secure(trust_, target_.host, then(&SocketLink::upgrade));
  }

  void upgrade() {
    if (!target_.websocket) return begin();
    websocket_ = std::make_unique<WebSocket>(stream_);
    websocket_->read_message_max(0);
    websocket_->secure_prng(false);
    const bool is_ipv6 = target_.host.find(':') != std::string::npos;
    const std::string host = is_ipv6 ? '[' + target_.host + ']' : target_.host;
    websocket_->async_handshake(host + ':' + std::to_string(target_.port), "/ws",
                                then(&SocketLink::begin));
  }

  void begin() {
    is_open_ = true;
    if (!outbox_.empty()) write();
    read();
  }

  void write() {
    const auto message = asio::buffer(outbox_.front());
    if (websocket_) return websocket_->async_write(message, then(&SocketLink::written));
    asio::async_write(stream_, message, then(&SocketLink::written));
  }

  void written() {
    outbox_.pop_front();
    if (!outbox_.empty()) write();
  }

  void read() {
    if (websocket_) return websocket_->async_read(inbox_, then(&SocketLink::take_frame));
    stream_.async_read_some(inbox_.prepare(std::max(read_bytes, inbox_.size())),
                            [next = then(&SocketLink::take_lines)](error_code error, auto size) {
                              next.link->inbox_.commit(size);
                              next(error);
                            });
  }

  std::string_view received() const {
    return {static_cast<const char*>(inbox_.data().data()), inbox_.size()};
  }

  void take_frame() {
    listener_->on_message(received(),
                          inbox_.size() + (inbox_.size() > longest_short_frame ? 4 : 2));
    inbox_.clear();
    if (listener_ != nullptr) read();
  }

  void take_lines() {
    while (listener_ != nullptr) {
      const std::size_t end = received().find('\n');
      if (end == std::string_view::npos) return read();
      listener_->on_message(received().substr(0, end), end + 1);
      inbox_.consume(end + 1);
    }
  }

  using WebSocket = beast::websocket::stream<Stream&, false>;

  const Target target_;
  asio::ssl::context& trust_;
  Listener* listener_;
  Stream stream_;
  std::unique_ptr<WebSocket> websocket_;
  beast::flat_buffer inbox_;
  std::deque<std::string> outbox_;
  bool is_open_ = false;
};

}  // namespace

Target read_target(const std::string& text) {
  const std::size_t mark = text.find("://");
  const std::string scheme = mark == std::string::npos ? "tcp" : text.substr(0, mark);
  const std::string rest = mark == std::string::npos ? text : text.substr(mark + 3);
  const bool websocket = scheme == "ws" || scheme == "wss";
  if (!websocket && scheme != "tcp" && scheme != "tls") {
    throw std::runtime_error('"' + text + "\" must start with tcp://, tls://, ws:// or wss://");
  }
  HostAndPort address = split_address(rest.substr(0, rest.find('/')));
  return {std::move(address.host), address.port, websocket, scheme == "tls" || scheme == "wss"};
}

struct Network::Contexts {
  asio::ssl::context trust{asio::ssl::context::tls_client};
  asio::io_context io{1};
};

Network::Network(const std::filesystem::path& ca) : contexts_(std::make_unique<Contexts>()) {
  contexts_->trust.set_verify_mode(asio::ssl::verify_peer);
  if (ca.empty()) {
    contexts_->trust.set_default_verify_paths();
  } else {
    contexts_->trust.load_verify_file(ca);
  }
}

Network::~Network() = default;

std::shared_ptr<Link> Network::connect(const Target& target, Listener& listener) {
  auto link = std::make_shared<SocketLink>(contexts_->io, contexts_->trust, target, listener);
  link->open();
  return link;
}

void Network::at(Clock::time_point time, std::function<void()> task) {
  auto timer = std::make_shared<asio::steady_timer>(contexts_->io, time);
  timer->async_wait([timer, task = std::move(task)](error_code /*error*/) { task(); });
}

void Network::run() {
  contexts_->io.restart();
  contexts_->io.run();
}

void Network::stop() { contexts_->io.stop(); }

}  // namespace wreckon::loadtest
