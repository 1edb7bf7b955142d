#include "wreckon/core/codec.hpp"

#include "support/catch.hpp"
#include "wreckon/core/digest.hpp"
#include "wreckon/core/geometry.hpp"

namespace wreckon::stored {

struct Before {
  std::string name;
  int dropped = 0;
  std::vector<Vec2> points;
  std::variant<int, Pose> either;
  std::optional<std::int64_t> number;
  bool operator==(const Before&) const = default;
};
BOOST_DESCRIBE_STRUCT(Before, (), (name, dropped, points, either, number))

struct After {
  std::vector<Vec2> points;
  double added = 2.5;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(After, (), (points, added, name))

TEST_CASE("values come back exactly, whatever their size") {
  for (const std::size_t size : {0, 1, 126, 127, 128, 16382, 16384, 70000}) {
    const Before value{std::string(size, '\xff'), -7, std::vector<Vec2>(size / 9, {0.1, -1e300}),
                       Pose{{1, 2}, 3}, INT64_MIN};
    CHECK(decode<Before>(encode(value)) == value);
  }
}

TEST_CASE("stored data opens after members are added, removed and reordered") {
  const auto read = decode<After>(encode(Before{"ann", 4, {{1, 2}}}));
  CHECK(read.name == "ann");
  CHECK(read.points == std::vector<Vec2>{{1, 2}});
  CHECK(read.added == 2.5);
}

TEST_CASE("data that is cut short anywhere is refused") {
  const std::string bytes = encode(Before{"ann", 4, {{1, 2}}, 5, 6});
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(decode<Before>(bytes.substr(0, size)), std::runtime_error);
  }
}

TEST_CASE("a digest is the first half of SHA-256") {
  CHECK(digest("abc") == "ba7816bf8f01cfea414140de5dae2223");
}

}  // namespace wreckon::stored
