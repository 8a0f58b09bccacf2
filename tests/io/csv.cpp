#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

#include <cmath>
#include <csignal>
#include <limits>
#include <locale>

#include <clespan/io/csv.hpp>
#include <clespan/io/file.hpp>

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

TEST_CASE("the volume and further columns follow the usual ones") {
  const support::scratch_folder folder;
  const std::vector<cle::label_statistics<1>> objects{{.label = 7, .area = 3, .voxel_volume = 0.5}};
  cle::write_csv(folder / "table.csv", objects,
                 {.volume = true, .columns = {{"neighbors", {100000}}, {"share", {0.25}}}});
  REQUIRE(cle::detail::read_file(folder / "table.csv") ==
          std::string(header.substr(0, header.size() - 1)) +
              ",volume,neighbors,share\n"
              "7,3,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,1,1,1.5,100000,0.25\n");
}

TEST_CASE("each extended measurement is in its column") {
  const support::scratch_folder folder;
  const cle::extended_label_statistics<2> object{{.label = 7, .area = 3, .voxel_volume = 2},
                                                 {1, 2},
                                                 {3, 4},
                                                 5,
                                                 6,
                                                 9,
                                                 11,
                                                 4,
                                                 13,
                                                 {},
                                                 {15, 14},
                                                 {{{0.6, 0.8}, {0.8, -0.6}}}};
  cle::write_csv(folder / "table.csv", std::vector{object});
  REQUIRE(
      cle::detail::read_file(folder / "table.csv") ==
      std::string(header.substr(0, header.size() - 1)) +
          ",volume,sum_x,sum_y,sum_z,sum_intensity_times_x,sum_intensity_times_y,"
          "sum_intensity_times_z,sum_distance_to_centroid,mean_distance_to_centroid,"
          "max_distance_to_centroid,mean_max_distance_to_centroid_ratio,"
          "sum_distance_to_mass_center,mean_distance_to_mass_center,max_distance_to_mass_center,"
          "mean_max_distance_to_mass_center_ratio,axis_1_length,axis_1_x,axis_1_y,axis_1_z,"
          "axis_2_length,axis_2_x,axis_2_y,axis_2_z,axis_3_length,axis_3_x,axis_3_y,axis_3_z\n"
          "7,3,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,1,1,6,2,1,0,4,3,0,5,6,9,1.5,11,4,13,3.25,"
          "15,0.8,0.6,0,14,-0.6,0.8,0,0,0,0,0\n");
}

TEST_CASE("a column's name stays text, and a column of another length leaves the old file") {
  const support::scratch_folder folder;
  const auto path = folder / "table.csv";
  cle::write_csv(path, {{"a,\"b\"\n", {-1}}, {"=1+1", {1e300}}, {"", {0.5}}, {" @a", {2}}});
  const std::string written = "\"a,\"\"b\"\"\n\",'=1+1,\"\",' @a\n-1,1e+300,0.5,2\n";
  REQUIRE(cle::detail::read_file(path) == written);
  REQUIRE_FAILS(cle::write_csv(path, {{"a", {1}}, {"b", {1, 2}}}), cle::shape_error,
                "the column 'b' has 2 values, but the table has 1 rows");
  REQUIRE_FAILS(cle::write_csv(path, std::vector<cle::csv_column>()), cle::argument_error,
                "no columns");
  REQUIRE(cle::detail::read_file(path) == written);
}

TEST_CASE("a table's text stays text, and other letters get the mark that spreadsheets need") {
  const support::scratch_folder folder;
  const auto path = folder / "table.csv";
  cle::write_csv(path,
                 cle::table().add_text("file", {"a,b", "=A1", "007"}).add("area", {1, 0.5, NAN}));
  CHECK(cle::detail::read_file(path) == "file,area\n\"a,b\",1\n\"'=A1\",0.5\n\"007\",nan\n");
  cle::write_csv(path, cle::table().add_text("unit", {"\xc2\xb5m"}));
  CHECK(cle::detail::read_file(path) == "\xef\xbb\xbfunit\n\"\xc2\xb5m\"\n");
}

TEST_CASE("a table of frames starts with the frame") {
  const support::scratch_folder folder;
  std::vector<cle::frame_statistics<2>> objects(1);
  objects[0].frame = 4;
  cle::write_csv(folder / "table.csv", objects);
  CHECK(cle::detail::read_file(folder / "table.csv")
            .starts_with("frame," + std::string(header) + "4,0,"));
}

TEST_CASE("require_writable refuses what a write would, and leaves no trace") {
  namespace fs = std::filesystem;
  const support::scratch_folder folder;
  const fs::path path = folder / "table.csv";
  cle::require_writable(path);
  CHECK(fs::is_empty(folder.path()));
  cle::write_file(path, "old");
  cle::require_writable(path);
  fs::permissions(path, fs::perms::owner_read);
  for (const fs::path& refused :
       {path, folder.path(), folder / "absent/table.csv", path / "below", fs::path()}) {
    CAPTURE(refused.string());
    CHECK_THROWS_AS(cle::require_writable(refused), cle::io_error);
    CHECK_THROWS_AS(cle::write_file(refused, "new"), cle::io_error);
  }
  fs::permissions(path, fs::perms::owner_all);
  CHECK(cle::detail::read_file(path) == "old");
}

#ifdef RLIMIT_FSIZE
TEST_CASE("a table past the limit on file size is an error, and leaves the old file") {
  const support::scratch_folder folder;
  const auto path = folder / "table.csv";
  cle::write_file(path, "old");
  const std::vector<cle::label_statistics<2>> objects(3);
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  REQUIRE(std::signal(SIGXFSZ, SIG_DFL) != SIG_ERR);  // which would end the process
  const rlimit tight{100, usual.rlim_max};
  std::string message;
  setrlimit(RLIMIT_FSIZE, &tight);
  try {
    cle::write_csv(path, objects);
  } catch (const cle::io_error& problem) {
    message = problem.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(message.starts_with("cannot write '" + path.string()));
  CHECK(cle::detail::read_file(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}
#endif
