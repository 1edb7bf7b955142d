#include "nats/placement.hpp"

#include <spdlog/spdlog.h>

#include "notify.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {
namespace {

constexpr auto offer_lasts = std::chrono::seconds(1);

struct Offer {
  std::uint64_t serial = 0;
  std::string from;  ///< a mailbox
  std::string match;
  MatchRecord record;
};
BOOST_DESCRIBE_STRUCT(Offer, (), (serial, from, match, record))

struct Verdict {
  std::uint64_t serial = 0;
  bool won = false;
};
BOOST_DESCRIBE_STRUCT(Verdict, (), (serial, won))

using Mail = std::variant<Offer, Verdict>;

std::string mail_subject(const Fleet& fleet, const std::string& mailbox) {
  return fleet.subject("mail." + mailbox);
}

}  // namespace

Placement::Placement(Fleet& fleet, PlaceBid place_bid)
    : fleet_(fleet), place_bid_(std::move(place_bid)) {}

void Placement::start() {
  worker_.start("fleet-placement",
                {.tick = [this] { withdraw_unanswered(); }, .interval = beat_interval});
  mailbox_ = fleet_.connection.subscribe(
      mail_subject(fleet_, fleet_.roster.self().mailbox),
      [this](std::string_view /*subject*/, std::string_view body) {
        worker_.post([this, mail = std::string(body)] { read_mail(mail); });
      });
}

void Placement::stop() {
  mailbox_.reset();
  worker_.stop();
}

void Placement::offer(Bid bid, const Beat& to) {
  worker_.post([this, bid = std::move(bid), mailbox = to.mailbox]() mutable {
    const std::uint64_t serial = next_serial_++;
    const std::string mail =
        encode(Mail(Offer{serial, fleet_.roster.self().mailbox, bid.match, bid.record}));
    if (mail.size() > fleet_.connection.piece_bytes()) return place_bid_(std::move(bid));
    offered_.emplace(serial, Offered{std::move(bid)});
    fleet_.connection.publish(mail_subject(fleet_, mailbox), mail);
  });
}

void Placement::read_mail(const std::string& body) try {
  auto mail = decode<Mail>(body);
  if (const auto* verdict = std::get_if<Verdict>(&mail)) {
    if (auto offered = offered_.extract(verdict->serial)) {
      notify(offered.mapped().bid.answer, verdict->won);
    }
    return;
  }
  auto& offer = std::get<Offer>(mail);
  auto content = fleet_.content.load(offer.record.content);
  place_bid_({std::move(offer.match), std::move(offer.record), std::move(content), true,
              [this, serial = offer.serial, from = offer.from](bool won) {
                fleet_.connection.publish(mail_subject(fleet_, from),
                                          encode(Mail(Verdict{serial, won})));
              }});
} catch (const std::exception& error) {
  spdlog::warn("cannot take up another node's offer: {}", error.what());
}

void Placement::withdraw_unanswered() {
  while (!offered_.empty() && Clock::now() - offered_.begin()->second.at > offer_lasts) {
    place_bid_(std::move(offered_.extract(offered_.begin()).mapped().bid));
  }
}

}  // namespace wreckon::store::nats
