// What holds for every format. tests/io/formats compares each with its oracle.

#include <catch2/generators/catch_generators.hpp>

#include <cstdint>
#include <filesystem>
#include <future>
#include <map>
#include <string>
#include <vector>

#ifdef __linux__
#include <sys/resource.h>
#endif

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>
#include <clespan/io/image.hpp>
#include <clespan/tiles/whole.hpp>

#include "support/support.hpp"

using support::values_of;

namespace {

std::string any_volume_name() {
  return GENERATE("a.tif", "a.zarr", "a.nii", "a.nii.gz", "a.nrrd", "a.mha", "a.mrc");
}

/// Every file and folder below, with its bytes.
std::map<std::filesystem::path, std::string> contents_of(const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::string> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    found[entry] = entry.is_directory() ? "" : cle::detail::read_file(entry);
  }
  return found;
}

}  // namespace

TEST_CASE("the manual's way from a file to labels and a table") {
  const support::scratch_folder folder;
  const auto path = folder / "scan.nrrd";
  cle::host_array<std::uint16_t, 4> scan({2, 9, 21, 33});
  std::fill(scan.begin(), scan.end(), 7);
  for (const std::size_t x : {6U, 25U}) scan(1, 4, 10, x) = 60'000;
  const cle::image_placement placement{{1, 2, 3}, {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}}};
  cle::write_image(
      path, scan,
      {.spacing = {2, 0.5, 0.25}, .unit = "mm", .axes = "CZYX", .placement = placement});

  const cle::image_info info = cle::read_image_info(path);
  auto image = cle::load<std::uint16_t>(path, {.channel = 1});
  auto mask = cle::threshold_otsu(cle::gaussian_blur(image, 2.0f));
  auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  cle::write_image(folder / "labels.nii.gz", labels, cle::aligned_with(info));
  cle::write_csv(folder / "objects.csv", cle::labels_statistics(labels, image));

  const cle::image_info written = cle::read_image_info(folder / "labels.nii.gz");
  CHECK((written.placement == placement && written.spacing == info.spacing));
  const auto found = cle::read_image<std::uint8_t>(folder / "labels.nii.gz");
  CHECK((found(4, 10, 6) == 1 && found(4, 10, 25) == 2 && found(0, 0, 0) == 0));

  cle::write_image(folder / "cells.zarr", image,
                   {.zarr = {.chunk = {4, 8, 8}, .shard = {8, 16, 16}}});
  cle::write_image(folder / "cells.zarr/labels/nuclei", labels);
  CHECK(values_of(cle::read_image<std::uint8_t>(folder / "cells.zarr/labels/nuclei")) ==
        values_of(found));
}

TEST_CASE("labels that are written into one Zarr image at once are all listed") {
  const support::scratch_folder folder;
  const auto path = folder / "cells.zarr";
  const auto pixels = support::random_pixels<std::uint8_t>(cle::shape{3, 5, 7}, 4);
  cle::write_image(path, pixels, {.zarr = {.version = GENERATE(2, 3)}});
  constexpr std::size_t writers = 8;
  for (std::size_t round = 1; round <= 12; ++round) {
    std::vector<std::future<void>> running;
    running.reserve(writers);
    for (std::size_t index = 0; index < writers; ++index) {
      running.push_back(std::async(std::launch::async, [&, index] {
        cle::write_image(path / "labels" / std::to_string((round * writers) + index), pixels);
      }));
    }
    for (auto& writer : running) writer.get();
    REQUIRE(cle::read_image_info(path / "labels").series == round * writers);
  }
}

TEST_CASE("load gives what was written from the device, in any type") {
  const support::scratch_folder folder;
  const auto path = folder / any_volume_name();
  // The second has many pieces, and as floats Zarr's chunks pass a staging buffer.
  for (const cle::shape<3>& extents : {cle::shape{3, 5, 7}, cle::shape{17, 259, 301}}) {
    CAPTURE(path, extents);
    const auto pixels = support::random_pixels<std::uint16_t>(extents, 1);
    cle::write_image(path, cle::push(pixels));
    CHECK((values_of(cle::pull(cle::load<std::uint16_t>(path))) == values_of(pixels)));
    const auto reals = cle::pull(cle::load<float>(path));
    CHECK(std::equal(reals.begin(), reals.end(), pixels.begin(), pixels.end()));

    REQUIRE_FAILS((cle::load<float, 2>(path)), cle::shape_error, "rank is not 2");
  }
  auto plane = support::random_pixels<std::int16_t>(cle::shape{5, 7}, 2);
  plane(4, 5) = -300;
  cle::write_image(path, plane);
  REQUIRE_FAILS(cle::load<std::uint16_t>(path), cle::argument_error, "does not fit uint16");
  const cle::stream line(cle::default_device());
  CHECK(values_of(cle::pull(cle::load<std::int16_t, 2>(path, {}, line))) == values_of(plane));
}

TEST_CASE("tiles go from any format to any format") {
  const support::scratch_folder folder;
  const auto path = folder / any_volume_name();
  const auto pixels = support::random_pixels<std::uint16_t>(cle::shape{9, 21, 33}, 3);
  cle::write_image(path, pixels, {.zarr = {.chunk = {4, 8, 8}}});
  const auto blur = [](const auto& tile) { return cle::maximum_filter(tile, 1); };
  const cle::tile_options options{.largest_tile = {4, 9, 13}};

  cle::image_source<std::uint16_t> source(path);
  cle::image_sink<std::uint16_t> sink(path, source.shape(), cle::aligned_with(source.info()));
  cle::apply_tiled(source, sink, blur, options);

  CHECK(values_of(cle::read_image<std::uint16_t>(path)) ==
        values_of(cle::pull(blur(cle::push(pixels)))));
}

TEST_CASE("an unfinished sink, or a failed write, leaves the old image whole") {
  const support::scratch_folder folder;
  const auto path = folder / any_volume_name();
  const auto pixels = support::random_pixels<float>(cle::shape{4, 50, 60}, 4);
  cle::write_image(path, support::random_pixels<std::uint8_t>(cle::shape{2, 3, 4}, 5));
  const auto before = contents_of(folder / "");
  CAPTURE(path);
  {
    cle::image_sink<float> sink(path, {5, 50, 60});
    sink.write({}, pixels.view());
    REQUIRE_FAILS(sink.write({2, 0, 0}, pixels.view()), cle::shape_error, "reaches outside");
    REQUIRE_FAILS(sink.commit(), cle::io_error, "only 12000 of its 15000 pixels");
  }
  {
    cle::image_sink<float> sink(path, {8, 50, 60});
    sink.write({}, pixels.view());
    REQUIRE_FAILS((sink.write({1, 0, 0}, pixels.view()), sink.commit()), cle::io_error,
                  "overlapped");
  }
#ifdef __linux__
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{2000, limit.rlim_max};
  std::string complaint;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    cle::write_image(path, pixels);
  } catch (const cle::io_error& problem) {
    complaint = problem.what();
  }
  setrlimit(RLIMIT_FSIZE, &limit);
  CHECK_THAT(complaint, Catch::Matchers::ContainsSubstring("File too large"));
#endif
  CHECK((contents_of(folder / "") == before));
}

TEST_CASE("an image that cannot be written is known beforehand") {
  const support::scratch_folder folder;
  const cle::shape extents{2, 3, 4};
  cle::require_writable_image<float>(folder / any_volume_name(), extents);
  CHECK(std::filesystem::is_empty(folder / ""));
  REQUIRE_FAILS(cle::require_writable_image<float>(folder / "a.png", extents), cle::shape_error,
                "one picture");
  REQUIRE_FAILS(cle::require_writable_image<float>(folder / "b/a.zarr", extents), cle::io_error,
                "No such");
  REQUIRE_FAILS(cle::require_writable_image<float>(folder / "a.h5", extents), cle::argument_error,
                "must end in");
}
