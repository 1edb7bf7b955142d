#include "quick_play/setups.hpp"

#include "matches/creation.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/protocol/player_id.hpp"

namespace wreckon::server {
namespace {

constexpr std::size_t most_quick_play_setups = 256;
constexpr int usual_quick_play_wait_ms = 15'000;

/// All but the setup's own members are those of a `create` request.
protocol::request::Create wish_in(const content::JsonField& field) {
  content::Json body = content::Json::object();
  for (const content::JsonField& member : field.members()) {
    if (member.key() != "title" && member.key() != "wait_ms")
      body.add(member.key(), field[member.key()].value());  // which marks the key as known
  }
  protocol::request::Create wish = protocol::parse_create(content::compact_json(body));
  if (wish.map.empty()) throw Refusal("bad_setup", R"("map" is missing)");
  if (wish.setup.players < 1) throw Refusal("bad_setup", R"("players" must be 1 or more)");
  if (wish.is_private || wish.once || reserves_seats(wish.setup)) {
    throw Refusal("bad_setup",
                  R"("private", "once" and an entry's "player" do not suit quick play)");
  }
  return wish;
}

QuickPlaySetupPtr quick_play_setup_in(const content::JsonField& field) {
  QuickPlaySetup setup{.name = field.key()};
  if (!protocol::is_player_id(setup.name))
    field.complain(std::string("its name ") + protocol::player_id_rule);
  if (!field.expect(content::Json::Kind::object, "an object")) return nullptr;
  setup.title = field["title"].optional_text();
  setup.wait_ms = field["wait_ms"].integer_or(usual_quick_play_wait_ms, 0, protocol::most_wait_ms);
  try {
    setup.wish = wish_in(field);
  } catch (const Refusal& refusal) {
    field.complain(refusal.what());
  }
  return std::make_shared<const QuickPlaySetup>(std::move(setup));
}

}  // namespace

std::vector<QuickPlaySetupPtr> read_quick_play_setups(std::string_view text,
                                                      const std::string& file) {
  content::JsonReader reader(text, file);
  content::read_format(reader);
  std::vector<QuickPlaySetupPtr> setups;
  const content::JsonField all = reader.root()["setups"];
  all.expect(content::Json::Kind::object, "an object");
  for (const content::JsonField& field : all.members(most_quick_play_setups)) {
    setups.push_back(quick_play_setup_in(field));
  }
  reader.finish();
  return setups;
}

void QuickPlaySetups::replace(std::vector<QuickPlaySetupPtr> setups) {
  const std::scoped_lock lock(mutex_);
  setups_ = std::move(setups);
}

std::vector<QuickPlaySetupPtr> QuickPlaySetups::all() const {
  const std::scoped_lock lock(mutex_);
  return setups_;
}

QuickPlaySetupPtr QuickPlaySetups::named(const std::string& name) const {
  std::vector<std::string> names;
  for (const QuickPlaySetupPtr& setup : all()) {
    if (setup->name == name) return setup;
    names.push_back(setup->name);
  }
  throw Refusal("unknown_setup", names.empty() ? "this server offers no quick play"
                                               : content::unknown_name("setup", name, names));
}

std::vector<protocol::QuickPlaySummary> QuickPlaySetups::summaries(const Library& library) const {
  std::vector<protocol::QuickPlaySummary> summaries;
  for (const QuickPlaySetupPtr& setup : all()) {
    const nav::AtlasPtr atlas = library.find(setup->wish.map);
    if (!atlas) continue;
    summaries.push_back({.setup = setup->name,
                         .title = setup->title,
                         .map = setup->wish.map,
                         .mode = setup->wish.setup.mode.value_or(atlas->map().mode),
                         .players = setup->wish.setup.players,
                         .wait_ms = setup->wait_ms});
  }
  return summaries;
}

}  // namespace wreckon::server
