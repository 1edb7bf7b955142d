#include "process/listeners.hpp"
#include "support/catch.hpp"

namespace wreckon::server {

TEST_CASE("listening beyond loopback needs a key, or the choice to be public") {
  const auto address = GENERATE(&Settings::listen, &Settings::http, &Settings::admin);
  Settings settings;
  for (const char* local : {"127.0.0.1:0", "[::1]:0", "0"}) {
    settings.*address = local;
    CHECK_NOTHROW(check_access(settings));
  }

  settings.*address = GENERATE(as<std::string>{}, "0.0.0.0:0", "[::]:0");
  CHECK_THROWS_WITH(check_access(settings), Catch::Matchers::EndsWith("to let anyone in"));

  std::string& own_key =
      address == &Settings::admin ? settings.access.admin_key : settings.access.key;
  std::string& other_key =
      address == &Settings::admin ? settings.access.key : settings.access.admin_key;
  other_key = "one";
  CHECK_THROWS(check_access(settings));
  own_key = "another";
  if (address == &Settings::admin) {
    CHECK_THROWS_WITH(check_access(settings), Catch::Contains("read the admin key"));
    settings.admin.insert(0, "http://");
  }
  CHECK_NOTHROW(check_access(settings));
  settings.access = {.is_public = true};
  CHECK_NOTHROW(check_access(settings));
}

namespace {

net::Peer peer(const std::string& text) { return net::Peer::parse(text).value(); }

}  // namespace

TEST_CASE("one address has only so many connections, and loopback and proxies have no such limit") {
  using Verdict = ConnectionCounts::Verdict;
  const auto [one, same, other] = GENERATE(table<std::string, std::string, std::string>(
      {{"192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"},
       {"2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1"}}));
  const Limits limits{.connections = 9, .connections_per_address = 2};
  const net::Proxies proxies({"10.0.0.1"});
  ConnectionCounts counts(limits, proxies);
  CHECK(counts.arrive(peer(one)) == Verdict::accept);
  CHECK(counts.arrive(peer(same)) == Verdict::accept);
  CHECK(counts.arrive(peer(same)) == Verdict::refuse);
  counts.depart(peer(same));
  CHECK(counts.arrive(peer(other)) == Verdict::accept);
  counts.depart(peer(one));
  CHECK(counts.arrive(peer(one)) == Verdict::accept);

  for (int count = 0; count < 3; ++count) {
    CHECK(counts.arrive(peer("127.0.0.1")) == Verdict::accept);
    CHECK(counts.arrive(peer("10.0.0.1")) == Verdict::accept);
  }
  for (int count = 0; count < ConnectionCounts::most_refusals; ++count) {
    REQUIRE(counts.arrive(peer("::1")) == Verdict::refuse);
  }
  CHECK(counts.arrive(peer("::1")) == Verdict::drop);
}

TEST_CASE("only a named proxy's word on a client's address is taken") {
  const net::Proxies proxies({"10.0.0.0/9", "2001:db8::/32"});
  const auto [from, forwarded_for, client] = GENERATE(table<std::string, std::string, std::string>(
      {{"10.0.0.1", "192.0.2.1", "192.0.2.1"},
       {"10.128.0.1", "192.0.2.1", "10.128.0.1"},
       {"10.0.0.1", "127.0.0.1, 192.0.2.1", "192.0.2.1"},
       {"2001:db8::7", "198.51.100.1,192.0.2.1:5000 , 10.1.1.1", "192.0.2.1"},
       {"10.0.0.1", "[2001:db9::1]:443", "2001:db9::1"},
       {"10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"},
       {"10.0.0.1", "", "10.0.0.1"}}));
  CHECK(proxies.client_behind(peer(from), forwarded_for).text() == client);
  for (const char* range : {"proxy.example", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8x", "::/-1"}) {
    CHECK_THROWS(net::Proxies({range}));
  }
}

TEST_CASE("a PROXY header is read whole, however much of it has come") {
  using namespace std::string_literals;
  using Status = net::ProxyHeader::Status;
  const std::string binary = "\r\n\r\n\0\r\nQUIT\n"s;
  const auto [header, client] = GENERATE_COPY(table<std::string, std::string>(
      {{"PROXY TCP4 192.0.2.1 10.0.0.1 1111 7777\r\n", "192.0.2.1"},
       {"PROXY TCP6 2001:db8::1 ::1 1111 7777\r\n", "2001:db8::1"},
       {"PROXY UNKNOWN\r\n", ""},
       {binary + "\x21\x11\0\x0f\xc0\0\2\1\x0a\0\0\1\1\1\2\2\4\0\0"s, "192.0.2.1"},
       {binary + "\x20\0\0\0"s, ""}}));
  for (std::size_t size = 0; size < header.size(); ++size) {
    REQUIRE(net::read_proxy_header(header.substr(0, size)).status == Status::incomplete);
  }
  const net::ProxyHeader read = net::read_proxy_header(header + "{}\r\n");
  CHECK(read.status == Status::complete);
  CHECK(read.size == header.size());
  CHECK((read.client ? read.client->text() : "") == client);
  for (const std::string& bad : {"{}\n"s, "PROXY TCP4 nobody \r\n"s,
                                 "PROXY " + std::string(200, 'x'), binary + "\x21\x11\0\1x"s}) {
    CHECK(net::read_proxy_header(bad).status == Status::invalid);
  }
}

}  // namespace wreckon::server
