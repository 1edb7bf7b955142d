#include "sql/engines.hpp"

#include <fmt/format.h>

namespace wreckon::store {
namespace {

constexpr const char* schema = R"(
  -- A node may commit while it has an epoch. `entry` is the number of its last commit.
  CREATE TABLE epochs (node {text} PRIMARY KEY, entry BIGINT NOT NULL);
  -- Apart from the epoch, so that no commit holds up a heartbeat.
  CREATE TABLE nodes (
    node {text} PRIMARY KEY, process {text} NOT NULL, tcp {blob} NOT NULL, url {blob} NOT NULL,
    beats BIGINT NOT NULL, matches BIGINT NOT NULL);
  CREATE TABLE log (node {text}, entry BIGINT, records {blob} NOT NULL, PRIMARY KEY (node, entry));

  -- A match is 'waiting' for its node to take it, or 'held' by that node, whose log may then be
  -- newer than `record`, or 'closed'. A sweep gives each closed one the next `ordinal`.
  CREATE TABLE matches (
    id {text} PRIMARY KEY, status {text} NOT NULL, node {text} NOT NULL, tenure BIGINT NOT NULL,
    owner {text} NOT NULL DEFAULT '', hidden BIGINT NOT NULL DEFAULT 1,
    ordinal BIGINT NOT NULL DEFAULT 0, closed_s BIGINT NOT NULL DEFAULT 0,
    bytes BIGINT NOT NULL DEFAULT 0, listing {blob} NOT NULL, record {blob} NOT NULL);
  CREATE INDEX open_matches ON matches (id) WHERE status <> 'closed';
  CREATE INDEX waiting_matches ON matches (node) WHERE status = 'waiting';
  CREATE INDEX held_matches ON matches (node) WHERE status = 'held';
  CREATE INDEX closed_matches ON matches (ordinal) WHERE status = 'closed';
  CREATE INDEX closed_matches_by_owner ON matches (owner, ordinal) WHERE ordinal > 0;
  CREATE TABLE players (player {text}, match {text}, PRIMARY KEY (player, match));
  CREATE INDEX players_by_match ON players (match);

  CREATE TABLE IF NOT EXISTS history (
    match {text}, first BIGINT, chapter {blob} NOT NULL, PRIMARY KEY (match, first));
  CREATE TABLE IF NOT EXISTS content (hash {text} PRIMARY KEY, packed {blob} NOT NULL);
  CREATE TABLE IF NOT EXISTS uses (
    match {text}, hash {text} REFERENCES content, PRIMARY KEY (match, hash));
  CREATE INDEX IF NOT EXISTS uses_by_hash ON uses (hash);

  -- `node` is where the player last signed in.
  CREATE TABLE tokens (
    hash {text} PRIMARY KEY, player {text} NOT NULL, details {blob} NOT NULL, used_s BIGINT NOT NULL,
    owner {text} NOT NULL DEFAULT '', node {text} NOT NULL DEFAULT '');
  CREATE INDEX tokens_of_player ON tokens (player);
  CREATE INDEX tokens_by_use ON tokens (used_s);
  CREATE INDEX tokens_by_owner ON tokens (owner, used_s);

  -- The recipient is a match for the kind 0, and otherwise a node.
  CREATE TABLE messages (
    id {text}, recipient {text}, kind BIGINT NOT NULL, delivered BIGINT NOT NULL DEFAULT 0,
    body {blob} NOT NULL, PRIMARY KEY (id, recipient));
  CREATE INDEX messages_by_recipient ON messages (recipient);

  -- A report has no `position` until it is numbered. It `is_due` until a webhook's receiver takes
  -- it, and `sender` is the node that is sending it now.
  CREATE TABLE reports (
    id {text} PRIMARY KEY, match {text} NOT NULL, owner {text} NOT NULL, is_result BIGINT NOT NULL,
    date_us BIGINT NOT NULL, position BIGINT NOT NULL DEFAULT 0, stored_s BIGINT NOT NULL DEFAULT 0,
    is_due BIGINT NOT NULL DEFAULT 1, tries BIGINT NOT NULL DEFAULT 0,
    sender {text} NOT NULL DEFAULT '', bytes BIGINT NOT NULL, packed {blob} NOT NULL);
  CREATE INDEX reports_in_order ON reports (position, date_us);
  CREATE INDEX reports_of_match ON reports (match);
  CREATE INDEX reports_by_owner ON reports (owner, position);
  CREATE INDEX due_reports ON reports (tries, position) WHERE is_due = 1 AND position > 0;
  CREATE INDEX ageing_results ON reports (stored_s)
    WHERE is_result = 1 AND position > 0 AND is_due * tries = 0;
  CREATE TABLE result_owners (owner {text} PRIMARY KEY, bytes BIGINT NOT NULL);
  CREATE INDEX result_owners_by_bytes ON result_owners (bytes);

  -- What closed matches take, for each owner and in all. `now_s` is the journal's own clock.
  CREATE TABLE owners (owner {text} PRIMARY KEY, bytes BIGINT NOT NULL);
  CREATE INDEX owners_by_bytes ON owners (bytes);
  CREATE TABLE totals (
    now_s BIGINT NOT NULL, closed_bytes BIGINT NOT NULL, last_ordinal BIGINT NOT NULL,
    result_bytes BIGINT NOT NULL, last_position BIGINT NOT NULL,
    last_deleted_position BIGINT NOT NULL);
  INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0);
)";

}  // namespace

std::string schema_script(std::string_view text, std::string_view blob) {
  return fmt::format(fmt::runtime(schema), fmt::arg("text", text), fmt::arg("blob", blob));
}

void check_format(std::int64_t version, std::string_view name) {
  if (version <= format_version) return;
  throw Unusable(
      fmt::format("{} has journal format {}, which is newer than this Wreckon's ({}). It was left "
                  "untouched: upgrade Wreckon to use it",
                  name, version, format_version));
}

}  // namespace wreckon::store
