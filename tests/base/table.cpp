#include <cmath>
#include <string>
#include <vector>

#include <clespan/base/table.hpp>

#include "support/support.hpp"

namespace {

using numbers = std::vector<double>;
using words = std::vector<std::string>;

cle::table cells() {
  return cle::table()
      .add("label", {3, 1, 7})
      .add("area", {30, NAN, 70})
      .add_text("kind", {"a", "b", "c"});
}

}  // namespace

TEST_CASE("a table selects columns and filters rows") {
  CHECK(cells().select({"kind", "label"}).names() == words{"kind", "label"});
  CHECK(cells().filter("area", 30, 70).text("kind") == words{"a", "c"});
  CHECK(cells().filter([](std::size_t row) { return row == 1; }).numbers("label") == numbers{1});
  const cle::table none = cells().filter("area", 0, 1);
  CHECK((none.rows() == 0 && none.names() == cells().names() && none.is_text("kind")));
}

TEST_CASE("a join matches keys, not positions, and leaves gaps") {
  const cle::table spots = cle::table().add("label", {7, 9, 3}).add("spots", {2, 5, 4});
  const numbers joined = cells().join(spots).numbers("spots");
  CHECK((joined.size() == 3 && joined[0] == 4 && std::isnan(joined[1]) && joined[2] == 2));

  cle::table two_files = cells().tag("file", "x");
  two_files.append(cells().tag("file", "y"));
  CHECK(two_files.join(cle::table(spots).tag("file", "y"), {"file", "label"})
            .filter("spots", 0, 9)
            .text("file") == words{"y", "y"});
  REQUIRE_FAILS(spots.join(two_files), cle::argument_error, "label");
  REQUIRE_FAILS(cells().join(cells()), cle::argument_error, "area");
}

TEST_CASE("appending goes by names, also from the table itself") {
  cle::table all = cells();
  all.append(cle::table().add("new", {5}).add("label", {2}));
  all.append(all);
  CHECK(cle::table(all).numbers("label") == numbers{3, 1, 7, 2, 3, 1, 7, 2});
  CHECK(all.filter("new", 5, 5).text("kind") == words{"", ""});
  REQUIRE_FAILS(all.append(cle::table().add("more", {1}).add("kind", {1})), cle::argument_error,
                "kind");
  CHECK((all.rows() == 8 && !all.has("more")));
}

TEST_CASE("a table names the column that is wrong") {
  REQUIRE_FAILS(cells().numbers("aera"), cle::argument_error, "aera");
  REQUIRE_FAILS(cells().numbers("kind"), cle::argument_error, "kind");
  REQUIRE_FAILS(cells().add("area", {1, 2, 3}), cle::argument_error, "area");
  REQUIRE_FAILS(cells().add("short", {1}), cle::shape_error, "short");
}
