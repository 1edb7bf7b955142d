#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/store/options.hpp"
#include "wreckon/store/reports.hpp"

namespace wreckon::store {

/// A map or a catalogue. It is stored once, and kept while a stored match has used it.
struct Content {
  std::string hash;  ///< the digest of `bytes`
  std::shared_ptr<const std::string> bytes;
};

/// What other nodes know of a match.
struct Listing {
  std::string summary;
  std::vector<std::string> players;  ///< those for whom `list_fleet` finds it, hidden or not
  bool hidden = false;
};
BOOST_DESCRIBE_STRUCT(Listing, (), (summary, players, hidden))

/// A match at one moment. It replaces the checkpoint and the notes before it.
struct Checkpoint {
  std::string state;
  std::string history;             ///< added to the match's history, unless empty
  std::optional<Listing> listing;  ///< at first, and when it changes; not every turn
  std::vector<Content> content;    ///< what the match uses from now on, and did not before
  std::vector<Report> reports;
};

enum class Creation {
  created,
  exists,   ///< the id was taken, and nothing changed
  dropped,  ///< `Events::fenced` came first; the match may exist or not
};

/// The right to write one match, which lasts until the match is closed or lost.
struct Lease {
  std::string match;
  std::uint32_t tenure = 0;  ///< grows each time that the match is taken over

  bool operator==(const Lease&) const = default;
};

struct AdoptedMatch {
  Lease lease;
  std::string state;               ///< of the last checkpoint
  std::vector<std::string> notes;  ///< since then, in order
  std::vector<Content> content;    ///< all that it has used
  bool is_new = false;             ///< it was just created, here or on another node
};

/// What is kept of a match that has been closed.
struct ClosedMatch {
  std::optional<std::string> result;
  std::string state;  ///< of the last checkpoint; empty if that is deleted or damaged
  std::vector<Content> content;
};

struct Player {
  std::string id;
  std::string details;
  std::string owner;  ///< if not empty, the token counts against this owner's limit
};

/// Where clients reach a node.
struct Address {
  std::string tcp;  ///< host:port
  std::string url;  ///< ws://…
};
BOOST_DESCRIBE_STRUCT(Address, (), (tcp, url))

struct Whereabouts {
  enum class Kind {
    unknown,  ///< never created, or closed
    here,     ///< `Events::adopted` has been called for it
    elsewhere,
    unavailable,  ///< ask again soon: it is between owners, or the fleet is out of reach
  };
  Kind kind = Kind::unknown;
  Address address;  ///< when elsewhere
};

struct ListQuery {
  std::string after;  ///< only matches with greater ids
  std::size_t limit = 100;
  std::string player;        ///< only this player's, hidden or not
  bool with_hidden = false;  ///< where no player is named
};

struct ListedMatch {
  std::string match;
  Listing listing;
  Address address;
};

/// Whom a message is for.
struct Recipients {
  enum class Kind {
    match,              ///< the open match `id`
    matches_of_player,  ///< each open match whose listing has the player `id`
    other_nodes,
  };
  Kind kind = Kind::other_nodes;
  std::string id;
};

struct Message {
  std::string id;
  std::string body;
};

/// What a journal tells its server. Each may be left empty.
struct Events {
  /// This node now holds the match: it is new, or resumed after a restart, or taken over.
  std::function<void(AdoptedMatch)> adopted;
  /// This node holds the match no more. Writes that were not done never will be.
  std::function<void(const Lease&)> lost;
  /// The match cannot be resumed. This gives its result, from `state`, which is empty if damaged.
  std::function<Report(const std::string& match, const std::string& state)> set_aside;
  /// A report from this node has become durable.
  std::function<void()> reported;
  /// Writes wait, and none is dropped, until `resumed`. `why` is fit to show to players.
  std::function<void(const std::string& why)> paused;
  std::function<void()> resumed;
  /// One group of writes became durable.
  std::function<void(double seconds, std::size_t bytes)> committed;
  /// A message for a match that this node has adopted. Until it is acknowledged, each later holder
  /// of the match receives it again.
  std::function<void(const Lease&, Message)> received;
  /// A message from another node to this one.
  std::function<void(const std::string& body)> heard;
  /// The player has signed in on another node, so their connection to this one must close.
  std::function<void(const std::string& player)> displaced;
  /// The fleet took this node for dead. Its matches are `lost`, and it has missed messages, so it
  /// must close every player's connection. It then joins afresh by itself.
  std::function<void()> fenced;
};

/// Keeps matches and players, as bytes that it does not look into.
///
/// Any thread may call it, and only `start` and `stop` block. Writes to one match become durable,
/// and are reported done, in the order of the calls. Callbacks and events run on a thread of the
/// journal's, or inside the call where nothing is stored. They must not block or throw.
class Journal {
 public:
  /// May be empty.
  using Done = std::function<void()>;
  template <class T>
  using Answer = std::function<void(T)>;

  virtual ~Journal() = default;

  /// Call first. On a single node, every stored match is adopted before this returns. If nothing
  /// can be written yet, it starts `paused`. Throws std::runtime_error if waiting cannot help.
  virtual void start(Address self, Events events) = 0;
  /// Commits what is waiting, if it can, and hands this node's matches to the rest of the fleet.
  /// Nothing is called back afterwards. Returns where clients may go instead, if anywhere.
  virtual std::optional<Address> stop() = 0;

  /// Stores a match and gives it to a lightly loaded node. If that is this one, it has adopted the
  /// match by the time of the answer. Its disk space is charged to `owner`. Ids and owners are
  /// ASCII.
  virtual void create(std::string match, std::string owner, Checkpoint first,
                      Answer<Creation> answer) = 0;
  /// Adds a small record, such as an accepted order, to the last checkpoint.
  virtual void note(const Lease& lease, std::string bytes, Done done) = 0;
  virtual void checkpoint(const Lease& lease, Checkpoint checkpoint, Done done) = 0;
  /// The match will not be resumed again. It stays in the archive, within the retention limits.
  virtual void close(const Lease& lease, Done done) = 0;
  /// The same for a match that has no last checkpoint to carry its result.
  virtual void close_unfinished(const Lease& lease, Report result) = 0;
  /// Counts a crash against the match. After two, it is set aside and not resumed.
  virtual void blame(const Lease& lease, Done done) = 0;

  /// A player may have several tokens.
  virtual void add_token(std::string token_hash, Player player, Done done) = 0;
  /// Counts as a use of the token. While the database is away, the answer waits.
  virtual void find_token(std::string token_hash, Answer<std::optional<Player>> answer) = 0;
  virtual void revoke_tokens(std::string player, Done done) = 0;

  /// For a match that the server does not have.
  virtual void locate(std::string match, Answer<Whereabouts> answer) = 0;

  /// There is no answer if the match stays open.
  virtual void find_closed(std::string match, Answer<ClosedMatch> answer) = 0;

  // These two answer with nothing if the database fails or is busy. They may be called again.
  virtual void read_results(ResultQuery query, Answer<std::optional<ResultPage>> answer) = 0;
  /// No other node is given the same reports, until this one says what came of them or is dead.
  virtual void exchange_reports(ReportExchange exchange,
                                Answer<std::optional<std::vector<Report>>> answer) = 0;

  // A single node has no use for the next six, and only a fleet keeps their arguments.
  // NOLINTBEGIN(performance-unnecessary-value-param)
  /// Makes this the player's node: the one before is told `displaced`. Answers false if the
  /// player's tokens have been revoked meanwhile, or `fenced` came first. A new token needs none.
  virtual void sign_in(std::string /*player*/, Answer<bool> answer) { answer(true); }
  /// The open matches of every node, this one too, by id, each as of its last listing.
  virtual void list_fleet(ListQuery /*query*/, Answer<std::vector<ListedMatch>> answer) {
    answer({});
  }
  /// The live nodes of the fleet, this one included.
  virtual std::vector<Address> nodes() const { return {}; }
  /// Stores a message, and answers with the number of its recipients. The answer waits, for five
  /// seconds at most, until each match has acknowledged it and each node has heard it or is fenced.
  virtual void send(Recipients /*to*/, std::string /*body*/, Answer<std::size_t> answer) {
    answer(0);
  }
  /// Call it after the write that the message caused, if there is one.
  virtual void acknowledge(const Lease& /*lease*/, std::string /*message_id*/) {}
  /// Has each node that holds more than its share of matches give some to those that hold less.
  virtual void rebalance() {}
  // NOLINTEND(performance-unnecessary-value-param)
  /// Writes a consistent copy to a new file. Answers with what went wrong, or with nothing.
  virtual void back_up(std::filesystem::path file, Answer<std::optional<std::string>> answer) = 0;
};

/// Throws std::runtime_error if the folder is in use or its format is newer, or the URL is bad.
std::unique_ptr<Journal> open_journal(const Options& options);

}  // namespace wreckon::store
