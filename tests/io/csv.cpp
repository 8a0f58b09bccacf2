#include <limits>
#include <locale>

#include <clespan/io/csv.hpp>

#include "support/support.hpp"

namespace {

constexpr std::string_view header =
    "label,area,mean_intensity,min_intensity,max_intensity,sum_intensity,"
    "standard_deviation_intensity,centroid_x,centroid_y,centroid_z,mass_center_x,mass_center_y,"
    "mass_center_z,bbox_min_x,bbox_min_y,bbox_min_z,bbox_max_x,bbox_max_y,bbox_max_z,bbox_width,"
    "bbox_height,bbox_depth\n";

template <std::size_t Rank>
std::string rows_of(const std::vector<cle::label_statistics<Rank>>& objects) {
  const support::scratch_folder folder;
  cle::write_csv(folder / "table.csv", objects);
  const std::string table = cle::detail::read_file(folder / "table.csv");
  REQUIRE(table.starts_with(header));
  return table.substr(header.size());
}

struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("each measurement is in its column, with all its digits, in any locale") {
  const cle::label_statistics<3> object{.label = 4'000'000'000,
                                        .area = 5'000'000'001,
                                        .min_intensity = -7,
                                        .max_intensity = 16777217,
                                        .sum_intensity = 9007199254740991,
                                        .mean_intensity = 0.1 + 0.2,
                                        .standard_deviation_intensity = 1e-30,
                                        .centroid = {1.5, 2.5, 3.5},
                                        .mass_center = {4.25, 5.25, 6.25},
                                        .bbox_min = {1, 2, 3},
                                        .bbox_max = {10, 20, 30}};
  const std::locale usual = std::locale::global({std::locale::classic(), new decimal_comma});
  const std::string rows = rows_of<3>({object, object});
  std::locale::global(usual);
  const std::string row =
      "4000000000,5000000001,0.30000000000000004,-7,16777217,9007199254740991,1e-30,"
      "3.5,2.5,1.5,6.25,5.25,4.25,3,2,1,30,20,10,28,19,10\n";
  REQUIRE(rows == row + row);
}

TEST_CASE("a 2D table has z = 0 and depth 1, and one spelling of NaN") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  REQUIRE(rows_of<2>({{.label = 1,
                       .area = 2,
                       .centroid = {3, 4.5},
                       .mass_center = {nan, -nan},
                       .bbox_min = {3, 4},
                       .bbox_max = {3, 5}}}) ==
          "1,2,0,0,0,0,0,4.5,3,0,nan,nan,0,4,3,0,5,3,0,2,1,1\n");
}

TEST_CASE("no objects give the header alone") { REQUIRE(rows_of<3>({}).empty()); }

TEST_CASE("a table that cannot be written is an io_error") {
  const support::scratch_folder folder;
  REQUIRE_FAILS(cle::write_csv<2>(folder / "absent/table.csv", {}), cle::io_error, "table.csv");
}
