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
  Steps track;
  Placing end;
  std::vector<Contact> contacts;
  std::vector<Shot> shots;
};
BOOST_DESCRIBE_STRUCT(Preview, (), (track, end, contacts, shots))

static Preview preview_of(const game::Preview& preview) {
  const auto with_chance = [](const sim::ShotChance& possible) {
    return Shot{possible.shot.weapon, possible.shot.target, possible.chance};
  };
  const Pose& end = preview.track.poses.back();
  return {.track = steps_of(preview.track),
          .end = placing({end.position, wrap_angle(end.heading)}),
          .contacts = each(preview.contacts, contact_of),
          .shots = each(preview.shots, with_chance)};
}

}  // namespace wire

constexpr std::size_t usual_preview_bytes = 320;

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
  JsonWriter out = begin_message("preview", id, usual_preview_bytes);
  out.member("car", wire::Id(orders.car));
  out.members(wire::preview_of(preview));
  return end_message(std::move(out));
}

std::string write_previews(CarId car, std::span<const game::Preview> previews,
                           const RequestId& id) {
  JsonWriter out = begin_message("previews", id, usual_preview_bytes * (previews.size() + 1));
  out.member("car", wire::Id(car));
  out.key("previews");
  out.open('[');
  for (const game::Preview& preview : previews) out.value(wire::preview_of(preview));
  out.close(']');
  return end_message(std::move(out));
}

}  // namespace wreckon::protocol
