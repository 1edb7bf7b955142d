#include "wreckon/protocol/messages.hpp"

#include "animation.hpp"
#include "orders.hpp"
#include "wreckon/content/json.hpp"

namespace wreckon::protocol {
namespace wire {

struct Contact {
  ai::ContactKind kind = ai::ContactKind::wall;
  Hundredths t;
  Point at;
  Tenths speed;
  std::optional<Id> car;
  std::optional<Id> hazard;
};
BOOST_DESCRIBE_STRUCT(Contact, (), (kind, t, at, speed, car, hazard))

static Contact contact_of(const ai::Contact& contact) {
  Contact shown{contact.kind, contact.t, point(contact.position), contact.closing_speed,
                contact.car};
  if (contact.hazard != nullptr) shown.hazard = contact.hazard->id;
  return shown;
}

struct Preview {
  static constexpr std::string_view type = "preview";
  Id car;
  Steps track;
  Placing end;
  std::vector<Contact> contacts;
  std::vector<Shot> shots;
};
BOOST_DESCRIBE_STRUCT(Preview, (), (car, track, end, contacts, shots))

}  // namespace wire

std::string write_message(const Message& message, const RequestId& id) {
  return std::visit([&](const auto& body) { return message_of(body, id); }, message);
}

std::string write_catalogue(const content::Catalogue& catalogue, const RequestId& id) {
  JsonWriter out = begin_message("catalogue", id);
  out.member("version", catalogue.version);
  const content::Json description = content::description_of(catalogue);
  for (const content::Json& part : description.children) {
    out.member(std::string_view(part.key), wire::Verbatim{content::compact_json(part)});
  }
  return end_message(std::move(out));
}

std::string write_preview(const game::PlayerOrders& orders, const game::Preview& preview,
                          const RequestId& id) {
  const auto with_chance = [](const sim::ShotChance& possible) {
    return wire::Shot{possible.shot.weapon, possible.shot.target, possible.chance};
  };
  return message_of(wire::Preview{.car = orders.car,
                                  .track = steps_of(preview.track),
                                  .end = wire::placing(preview.track.poses.back()),
                                  .contacts = wire::each(preview.contacts, wire::contact_of),
                                  .shots = wire::each(preview.shots, with_chance)},
                    id);
}

}  // namespace wreckon::protocol
