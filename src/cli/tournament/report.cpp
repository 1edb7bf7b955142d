#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "results.hpp"
#include "svg.hpp"
#include "wreckon/content/fitting.hpp"

namespace wreckon::cli::tournament {
namespace {

using ReportJson = nlohmann::ordered_json;

std::string share_with_interval(const Record& record) {
  const Interval interval = record.interval();
  return fmt::format("{:5.1f}%  {:5.1f} to {:5.1f}", 100 * record.share(), 100 * interval.low,
                     100 * interval.high);
}

std::string standings_text(const content::Catalogue& catalogue, const Results& results) {
  std::string text = "  #   share    95% interval     won  drawn   lost   price  entrant\n";
  for (std::size_t i = 0; i < results.table.size(); ++i) {
    const Row& row = results.table[i];
    text += fmt::format("{:3}{} {}  {:6} {:6} {:6} {:7}  {}\n", i + 1, row.is_leader ? '*' : ' ',
                        share_with_interval(row.total), row.total.wins, row.total.draws,
                        row.total.losses, content::price_of(catalogue, row.entrant.loadout),
                        row.entrant.name);
  }
  return text;
}

std::string matrix_text(const Results& results) {
  std::string text = "\nEach row's share against each column, in per cent:\n   ";
  for (std::size_t i = 0; i < results.table.size(); ++i) text += fmt::format("{:5}", i + 1);
  for (std::size_t i = 0; i < results.table.size(); ++i) {
    text += fmt::format("\n{:3}", i + 1);
    for (const Record& record : results.table[i].against) {
      text += record.matches() > 0 ? fmt::format("{:5.0f}", 100 * record.share()) : "    -";
    }
  }
  return text + '\n';
}

std::string forfeits_text(const Results& results) {
  std::string text;
  for (const Row& row : results.table) {
    for (const auto& [reason, count] : row.total.forfeits) {
      text += fmt::format("{} forfeited {}: it {}\n", row.entrant.name, count, reason);
    }
  }
  return text.empty() ? text : '\n' + text;
}

/// How far one entrant is ahead of a whole group: its least share against any of them.
struct Dominance {
  const Row* row = nullptr;
  const Record* least = nullptr;
};

/// Of the rows for which `is_group` is `from_within`, the one that is most ahead of the group.
Dominance most_dominant(const Results& results, bool Row::* is_group, bool from_within) {
  Dominance most;
  for (const Row& row : results.table) {
    const Record* least = nullptr;
    for (std::size_t i = 0; i < results.table.size(); ++i) {
      const Record& record = row.against[i];
      if (!(results.table[i].*is_group) || record.matches() == 0) continue;
      if (least == nullptr || record.share() < least->share()) least = &record;
    }
    if (row.*is_group != from_within || least == nullptr) continue;
    if (most.row == nullptr || least->share() > most.least->share()) most = {&row, least};
  }
  return most;
}

Dominance over_leaders(const Results& results) {
  return most_dominant(results, &Row::is_leader, true);
}
Dominance over_stock(const Results& results) {
  return most_dominant(results, &Row::is_stock, false);
}

std::string dominance_text(const Results& results) {
  std::string text;
  for (const auto& [group, most] : {std::pair("the other leaders", over_leaders(results)),
                                    std::pair("the stock cars   ", over_stock(results))}) {
    if (most.row == nullptr) continue;
    text += fmt::format("{}  {}  {}\n", group, share_with_interval(*most.least),
                        most.row->entrant.name);
  }
  return text.empty() ? text : "\nThe highest share that one loadout has against each of:\n" + text;
}

std::string weapons_text(const Results& results) {
  if (results.weapons.empty()) return "";
  std::size_t width = 0;
  for (const WeaponRow& row : results.weapons) width = std::max(width, row.weapon.size());
  std::string text = "\nThe best loadout with each weapon, against the leaders:\n";
  for (const WeaponRow& row : results.weapons) {
    text += fmt::format("{:{}}  {}  {}\n", row.weapon, width, share_with_interval(row.record),
                        row.entrant.name);
  }
  return text;
}

ReportJson record_json(const Record& record) {
  int forfeits = 0;
  for (const auto& [reason, count] : record.forfeits) forfeits += count;
  return {{"matches", record.matches()},
          {"wins", record.wins},
          {"draws", record.draws},
          {"losses", record.losses},
          {"forfeits", forfeits},
          {"share", record.share()},
          {"interval", {record.interval().low, record.interval().high}}};
}

ReportJson entrant_json(const content::Catalogue& catalogue, const Entrant& entrant,
                        const Record& record) {
  const content::Loadout loadout = content::completed(catalogue, entrant.loadout);
  ReportJson weapons = ReportJson::array();
  for (const content::Mounting& each : *loadout.weapons) {
    weapons.push_back({{"weapon", each.weapon}, {"mount", name_of(each.mount)}});
  }
  ReportJson json{
      {"name", entrant.name},
      {"loadout", {{"chassis", *loadout.chassis}, {"tyres", *loadout.tyres}, {"weapons", weapons}}},
      {"price", content::price_of(catalogue, loadout)}};
  json.update(record_json(record));
  if (!record.forfeits.empty()) json["forfeit_reasons"] = record.forfeits;
  return json;
}

/// From orange for a loss, through grey, to blue: colours that nearly everyone can tell apart.
std::string colour_of_share(double share) {
  constexpr std::array even{58.0, 63.0, 72.0};
  const std::array far =
      share < 0.5 ? std::array{190.0, 84.0, 16.0} : std::array{24.0, 110.0, 205.0};
  const double strength = std::sqrt(std::abs(2 * share - 1));
  std::string colour = "#";
  for (std::size_t i = 0; i < far.size(); ++i) {
    colour += fmt::format("{:02x}", std::lround(std::lerp(even[i], far[i], strength)));
  }
  return colour;
}

}  // namespace

std::string text_report(const content::Catalogue& catalogue, const Results& results) {
  const std::string heading =
      results.searched_budget
          ? fmt::format(
                "The leaders (*) of {} loadouts tried at a budget of {}, the best against a "
                "stock car, and the stock cars:\n",
                results.loadouts_tried, *results.searched_budget)
          : "";
  return heading + standings_text(catalogue, results) + matrix_text(results) +
         forfeits_text(results) + dominance_text(results) + weapons_text(results) +
         fmt::format("\nThe seed was {}.\n", results.seed);
}

std::string json_report(const content::Catalogue& catalogue, const Results& results) {
  ReportJson json{
      {"entrants", ReportJson::array()}, {"matrix", ReportJson::array()}, {"seed", results.seed}};
  for (const Row& row : results.table) {
    json["entrants"].push_back(entrant_json(catalogue, row.entrant, row.total));
    if (results.searched_budget) json["entrants"].back()["leader"] = row.is_leader;
    ReportJson& cells = json["matrix"].emplace_back();
    for (const Record& record : row.against) {
      cells.push_back(record.matches() > 0 ? record_json(record) : ReportJson());
    }
  }
  if (results.searched_budget) {
    json["budget"] = *results.searched_budget;
    json["loadouts_tried"] = results.loadouts_tried;
    for (const auto& [key, most] : {std::pair("over_leaders", over_leaders(results)),
                                    std::pair("over_stock", over_stock(results))}) {
      if (most.row != nullptr) json[key] = entrant_json(catalogue, most.row->entrant, *most.least);
    }
    json["weapons"] = ReportJson::object();
    for (const WeaponRow& row : results.weapons) {
      json["weapons"][row.weapon] = entrant_json(catalogue, row.entrant, row.record);
    }
  }
  return json.dump(-1, ' ', false, ReportJson::error_handler_t::replace) + '\n';
}

std::string matrix_svg(const Results& results) {
  constexpr double cell_px = 68;
  constexpr double row_px = 48;
  constexpr double top_px = 84;
  constexpr double left_px = 48;
  constexpr double letter_px = 8.5;
  const std::size_t count = results.table.size();
  const double names_px = left_px + cell_px * static_cast<double>(count) + 14;
  std::string body;
  const auto out = std::back_inserter(body);
  const auto write = [&](Vec2 at, std::string_view text, std::string_view attributes) {
    fmt::format_to(out, "<text x=\"{}\" y=\"{}\" {}>{}</text>\n", at.x, at.y, attributes,
                   xml_escaped(text));
  };
  constexpr std::string_view centred = R"(text-anchor="middle")";
  write({16, 26}, "Each row's share against each column, with its 95% interval",
        R"(font-size="16")");
  write({16, 46}, "A cell is coloured in full where the interval leaves out 50%.",
        R"(opacity="0.7")");

  double width_px = 520;
  for (std::size_t a = 0; a < count; ++a) {
    const Row& row = results.table[a];
    const double y = top_px + row_px * static_cast<double>(a);
    write({left_px + cell_px * (static_cast<double>(a) + 0.5), top_px - 8}, std::to_string(a + 1),
          centred);
    write({left_px / 2, y + 28}, std::to_string(a + 1), centred);
    const std::string label = fmt::format("{:.0f}%  {}", 100 * row.total.share(), row.entrant.name);
    write({names_px, y + 28}, label, R"(xml:space="preserve")");
    width_px = std::max(width_px, names_px + letter_px * static_cast<double>(label.size()) + 16);
    for (std::size_t b = 0; b < count; ++b) {
      const Record& record = row.against[b];
      if (record.matches() == 0) continue;
      const double x = left_px + cell_px * static_cast<double>(b);
      const auto [low, high] = record.interval();
      fmt::format_to(out,
                     "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"4\" fill=\"{}\" "
                     "opacity=\"{}\"/>\n",
                     x + 1, y + 1, cell_px - 2, row_px - 2, colour_of_share(record.share()),
                     low > 0.5 || high < 0.5 ? 1 : 0.45);
      write({x + cell_px / 2, y + 22}, fmt::format("{:.0f}", 100 * record.share()),
            R"(text-anchor="middle" font-size="17")");
      write({x + cell_px / 2, y + 39}, fmt::format("{:.0f}–{:.0f}", 100 * low, 100 * high),
            R"(text-anchor="middle" font-size="11")");
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}")"
      R"( font-family="sans-serif" font-size="14" fill="#f2f4f7">)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"#14171c\"/>\n{2}</svg>\n",
      width_px, top_px + row_px * static_cast<double>(count) + 16, body);
}

}  // namespace wreckon::cli::tournament
