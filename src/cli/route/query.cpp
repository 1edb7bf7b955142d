#include "route/query.hpp"

#include "wreckon/content/json_reader.hpp"

namespace wreckon::cli::route {
namespace {

using content::JsonField;

constexpr double smallest_car_m = 0.1;
constexpr double largest_car_m = 50;
constexpr double widest_turn_m = 200;
constexpr double heaviest_weight = 100;
constexpr double largest_heading = 1e6;
constexpr double farthest_apart_m = 50'000;

End read_end(const JsonField& field) {
  if (!field.expect(content::Json::Kind::array, "[x, y] or [x, y, heading]")) return {};
  const std::vector<JsonField> numbers = field.items();
  if (numbers.size() != 2 && numbers.size() != 3) {
    field.complain("must be [x, y] or [x, y, heading]");
    return {};
  }
  End end{{numbers[0].coordinate(), numbers[1].coordinate()}};
  if (numbers.size() == 3) end.heading = numbers[2].number(-largest_heading, largest_heading);
  return end;
}

nav::CarShape read_car(const JsonField& field, const Defaults& defaults) {
  if (field.is(content::Json::Kind::string)) {
    std::vector<std::string> names;
    names.reserve(defaults.catalogue.chassis.size());
    for (const content::Chassis& chassis : defaults.catalogue.chassis)
      names.push_back(chassis.name);
    return nav::shape_of(defaults.catalogue.chassis[field.one_of(names)]);
  }
  const nav::CarShape& usual = defaults.car;
  const double length_m = field["length"].number_or(usual.length_m, smallest_car_m, largest_car_m);
  const double usual_overhang_m = usual.rear_overhang_m * length_m / usual.length_m;
  return {length_m, field["width"].number_or(usual.width_m, smallest_car_m, largest_car_m),
          field["rear_overhang"].number_or(usual_overhang_m, 0, length_m),
          field["turn_radius"].number_or(usual.turn_radius_m, smallest_car_m, widest_turn_m)};
}

}  // namespace

Query read_query(std::string_view json, const Defaults& defaults) {
  if (json == "{" || json.starts_with('[')) {
    throw content::BadContent(
        {{.message =
              "each query must be an object on a line of its own, with no array round them"}});
  }
  content::JsonReader reader(json, "", {.depth = 4, .values = 64});
  const JsonField root = reader.root();
  Query query{read_end(root["from"]), read_end(root["to"]), read_car(root["car"], defaults)};
  if (query.to.heading && !query.from.heading && reader.problems().empty()) {
    root["from"].complain(R"(needs a heading, since "to" has one)");
  }

  if (distance(query.from.position, query.to.position) > farthest_apart_m &&
      reader.problems().empty()) {
    root["to"].complain("is more than 50 km from the start");
  }

  const bool counts_cells = defaults.in_cells && !query.is_for_a_car();
  query.weight = root["weight"].number_or(1, 1, heaviest_weight);
  if (root["weight"] && !counts_cells) {
    root["weight"].complain("applies only to a grid query on a .map file");
  }
  if (const JsonField budget = root["budget"]) {
    query.budget = budget.integer(1, std::numeric_limits<int>::max());
    if (!counts_cells) budget.complain("applies only to a grid query on a .map file");
  }
  for (const auto& [key, end] : {std::pair{"from", query.from}, std::pair{"to", query.to}}) {
    const auto [x, y] = end.position;
    if (counts_cells && (x != std::floor(x) || y != std::floor(y))) {
      root[key].complain("must be whole numbers: a grid query on a .map file counts cells");
    }
  }
  reader.finish();
  return query;
}

}  // namespace wreckon::cli::route
