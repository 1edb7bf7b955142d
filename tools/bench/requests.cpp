// What two pieces of our own save in a turn of eight players, beside the plainer way:
// simdjson beside the JSON library that maps use, and Beast over memory beside Beast over a socket.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <cstdio>
#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "net/asio_loop.hpp"
#include "net/connection.hpp"
#include "support/cpu_time.hpp"
#include "wreckon/core/cpu_time.hpp"
#include "wreckon/protocol/requests.hpp"

namespace {

using namespace wreckon;
namespace asio = boost::asio;
namespace net = server::net;
using asio::ip::tcp;
using boost::system::error_code;
using WebSocket = boost::beast::websocket::stream<tcp::socket, false>;

constexpr int players = 8;
constexpr int turns = 2000;
constexpr int rounds = 7;
const std::string order = R"({"type":"orders","turn":12,"move":{"steer":-0.2143719027411,)"
                          R"("throttle":0.85},"fire":[{"weapon":0,"target":"2"}]})";
const std::string ack = R"({"type":"ack","turn":12})";
const std::string turn(1500, 'x');

double parse_with_simdjson() {
  protocol::RequestId id;
  return test::cpu_us([&] {
    for (int i = 0; i < turns * players; ++i) protocol::parse_request(order, id);
  });
}

/// It reads the values and checks none, so the real thing would cost more.
double parse_with_nlohmann() {
  protocol::request::Orders read;
  return test::cpu_us([&] {
    for (int i = 0; i < turns * players; ++i) {
      const auto json = nlohmann::json::parse(order);
      const auto& move = json["move"];
      const auto& shot = json["fire"][0];
      read = {json["turn"],
              {.move = sim::Move{move["steer"], move["throttle"]},
               .fire = {{shot["weapon"], std::stoi(shot["target"].get<std::string>())}}}};
    }
  });
}

/// The players, on a thread of their own.
void play(const tcp::endpoint& server) {
  asio::io_context io;
  std::list<WebSocket> sockets;
  for (int i = 0; i < players; ++i) {
    sockets.emplace_back(io).next_layer().connect(server);
    sockets.back().next_layer().set_option(tcp::no_delay(true));
  }
  for (WebSocket& socket : sockets) socket.handshake("localhost", "/");
  boost::beast::flat_buffer message;
  for (int i = 0; i < turns; ++i) {
    for (WebSocket& socket : sockets) socket.write(asio::buffer(order));
    for (WebSocket& socket : sockets) {
      socket.read(message);
      socket.read(message);
      message.clear();
    }
  }
}

struct OurPlayer final : net::Connection {
  OurPlayer(net::Loop& its_loop, int socket)
      : Connection(its_loop, {socket}, {.starts_as_http = true, .most_message_bytes = 1024}),
        loop(its_loop) {}

  void wake() override {
    loop.post([this, self = shared_from_this()] { step(); });
  }
  bool takes_messages() const override { return true; }
  void on_http_request(const net::HttpRequest& request) override { upgrade_to_websocket(request); }
  void on_closed() override {}
  void on_message(std::string_view /*text*/) override {
    send(ack);
    send(turn);
  }

  net::Loop& loop;
};

struct StockPlayer {
  explicit StockPlayer(tcp::socket accepted) : socket(std::move(accepted)) {
    socket.auto_fragment(false);
    socket.async_accept([this](error_code /*error*/) { read(); });
  }

  void read() {
    message.clear();
    socket.async_read(message, [this](error_code error, std::size_t /*size*/) {
      if (!error) write(ack, [this] { write(turn, [this] { read(); }); });
    });
  }

  void write(const std::string& text, std::function<void()> then) {
    socket.async_write(
        asio::buffer(text),
        [then = std::move(then)](error_code /*error*/, std::size_t /*size*/) { then(); });
  }

  WebSocket socket;
  boost::beast::flat_buffer message;
};

/// Gives `serve` the players' sockets, and returns what it does.
template <class Serve>
double with_players(Serve serve) {
  asio::io_context io(BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO);
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  std::jthread clients(play, acceptor.local_endpoint());
  std::vector<tcp::socket> sockets;
  while (sockets.size() < players)
    sockets.emplace_back(acceptor.accept()).set_option(tcp::no_delay(true));
  return serve(io, sockets, clients);
}

double serve_over_memory() {
  return with_players([](asio::io_context& /*io*/, auto& sockets, std::jthread& clients) {
    net::AsioLoop loop("bench");
    for (tcp::socket& socket : sockets) {
      loop.run_and_wait([&] { std::make_shared<OurPlayer>(loop, socket.release())->start(); });
    }
    clients.join();
    double us = 0;
    loop.run_and_wait([&] { us = thread_cpu_us(); });
    return us;
  });
}

double serve_over_socket() {
  return with_players([](asio::io_context& io, auto& sockets, std::jthread& /*clients*/) {
    std::list<StockPlayer> all;
    for (tcp::socket& socket : sockets) all.emplace_back(std::move(socket));
    return test::cpu_us([&] { io.run(); });
  });
}

void compare(const char* name, double (*ours)(), double (*plain)()) {
  std::vector<double> own_us;
  std::vector<double> plain_us;
  for (int round = 0; round < rounds; ++round) {
    own_us.push_back(ours() / turns);
    plain_us.push_back(plain() / turns);
  }
  std::ranges::sort(own_us);
  std::ranges::sort(plain_us);
  std::printf("%-18s %6.1f us a turn, beside %6.1f: it saves %5.1f\n", name, own_us[rounds / 2],
              plain_us[rounds / 2], plain_us[rounds / 2] - own_us[rounds / 2]);
}

}  // namespace

int main() {
  compare("simdjson", parse_with_simdjson, parse_with_nlohmann);
  compare("Beast over memory", serve_over_memory, serve_over_socket);
}
