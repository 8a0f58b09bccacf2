// The whole job on public images, against the results of scipy and ImageJ.

#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>
#include <clespan/io/tiff.hpp>

#include "support/support.hpp"

using Catch::Matchers::WithinAbs;

namespace {

using row = std::map<std::string, std::string>;

std::vector<row> read_table(const std::filesystem::path& path, char separator) {
  std::ifstream file(path);
  std::vector<std::string> names;
  std::vector<row> rows;
  for (std::string line; std::getline(file, line);) {
    std::vector<std::string> cells;
    std::istringstream words(line);
    for (std::string cell; std::getline(words, cell, separator);) cells.push_back(cell);
    if (names.empty()) {
      names = cells;
      continue;
    }
    row& values = rows.emplace_back();
    for (std::size_t at = 0; at < names.size(); ++at) values[names[at]] = cells.at(at);
  }
  REQUIRE(!rows.empty());
  return rows;
}

template <class T, std::size_t Rank>
void check_row(const row& expected) {
  const auto image = cle::push(cle::read_tiff<T, Rank>(
      support::data_file(expected.at("file")), {.channel = std::stoul(expected.at("channel"))}));
  const auto blurred = cle::gaussian_blur(image, std::stof(expected.at("sigma")));
  const cle::otsu_options bins{cle::otsu_binning::clesperanto};
  CHECK_THAT(cle::threshold_otsu_value(blurred, bins),
             WithinAbs(std::stod(expected.at("threshold")), 1e-3));
  const auto labels =
      cle::connected_component_labeling(cle::threshold_otsu(blurred, bins), cle::connectivity::box);
  const auto objects = cle::labels_statistics(labels, image);
  std::uint64_t foreground = 0;
  std::uint64_t largest = 0;
  for (const auto& object : objects) {
    foreground += object.area;
    largest = std::max(largest, object.area);
  }
  CHECK(objects.size() == std::stoul(expected.at("objects")));
  CHECK(foreground == std::stoul(expected.at("foreground_pixels")));
  CHECK(largest == std::stoul(expected.at("largest_area")));
}

}  // namespace

TEST_CASE("every row of expected.tsv is reproduced") {
  for (const row& expected : read_table(support::data_file("expected.tsv"), '\t')) {
    CAPTURE(expected.at("file"), expected.at("channel"), expected.at("sigma"));
    const cle::tiff_info info = cle::read_tiff_info(support::data_file(expected.at("file")));
    check_row<std::uint16_t, 3>(expected);
    if (info.shape[0] == 1) check_row<float, 2>(expected);
    if (info.type == cle::pixel_type::uint8) check_row<std::uint8_t, 2>(expected);
  }
}

TEST_CASE("the table of mini_blobs agrees with ImageJ's") {
  const auto image = cle::read_tiff<std::uint8_t, 2>(support::data_file("mini_blobs.tif"));
  const auto labels = cle::read_tiff<std::uint32_t, 2>(
      support::data_file("mini_blobs_otsu_labels_excluded_edges_imagej.tif"));
  const support::scratch_folder folder;
  cle::write_csv(folder / "table.csv", cle::labels_statistics(cle::push(labels), cle::push(image)));

  const auto ours = read_table(folder / "table.csv", ',');
  const auto theirs = read_table(support::data_file("mini_blobs_measurements_imagej.csv"), ',');
  REQUIRE(ours.size() == theirs.size());
  for (std::size_t at = 0; at < ours.size(); ++at) {
    const auto our = [&](const char* name) { return std::stod(ours[at].at(name)); };
    const auto agree = [&](double value, const char* name) {
      CAPTURE(at, name);
      CHECK_THAT(value, WithinAbs(std::stod(theirs[at].at(name)), 0.00051));  // three decimals
    };
    agree(our("area"), "Area");
    agree(our("mean_intensity"), "Mean");
    agree(our("min_intensity"), "Min");
    agree(our("max_intensity"), "Max");
    agree(our("sum_intensity"), "RawIntDen");
    agree(our("bbox_min_x"), "BX");
    agree(our("bbox_min_y"), "BY");
    agree(our("bbox_width"), "Width");
    agree(our("bbox_height"), "Height");
    // ImageJ puts pixel centres at +0.5, and divides the variance by n - 1.
    agree(our("centroid_x") + 0.5, "X");
    agree(our("centroid_y") + 0.5, "Y");
    agree(our("mass_center_x") + 0.5, "XM");
    agree(our("mass_center_y") + 0.5, "YM");
    agree(our("standard_deviation_intensity") * std::sqrt(our("area") / (our("area") - 1)),
          "StdDev");
  }
}

TEST_CASE("a stack that ImageJ saved gives its spacing") {
  const cle::tiff_info info = cle::read_tiff_info(support::data_file("mini-t1-head.tif"));
  REQUIRE(info.unit == "mm");
  for (std::size_t axis = 0; axis < 3; ++axis) REQUIRE(std::abs(info.spacing[axis] - 1.5) < 1e-5);
}

TEST_CASE("the example in docs/files.md") {
  const support::scratch_folder folder;
  const auto path = support::data_file("IXMtest_A02_s9.tif");

  const cle::tiff_info info = cle::read_tiff_info(path);
  auto image = cle::push(cle::read_tiff<std::uint16_t>(path, {.channel = 1}));
  auto mask = cle::threshold_otsu(cle::gaussian_blur(image, 2.0f));
  auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  cle::write_tiff(folder / "labels.tif", labels);
  cle::write_csv(folder / "objects.csv", cle::labels_statistics(labels, image));

  REQUIRE(info.shape == cle::shape{1, 395, 695});
  REQUIRE(info.channels == 3);
  const auto saved = cle::read_tiff<std::uint32_t>(folder / "labels.tif");
  REQUIRE(*std::max_element(saved.begin(), saved.end()) == 22);
  REQUIRE(read_table(folder / "objects.csv", ',').size() == 22);
}
