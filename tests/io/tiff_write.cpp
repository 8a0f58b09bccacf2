#include <tiffio.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

#ifdef __linux__
#include <dlfcn.h>
#endif

#include <clespan/expr/operators.hpp>
#include <clespan/io/tiff.hpp>
#include <clespan/io/tiff/impl/plan.hpp>

#include "support/support.hpp"

namespace {

/// Compares a file with `pixels` through libtiff alone.
template <class T>
void check_file(const std::filesystem::path& path, const cle::host_array<T, 3>& pixels,
                int sample_format, int compression) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.string().c_str(), "r"),
                                                    TIFFClose);
  REQUIRE(file != nullptr);
  const std::string start = cle::detail::read_file(path);
  REQUIRE(start[2] + start[3] == TIFF_VERSION_CLASSIC);
  const auto tag = [&](std::uint32_t id) {
    std::uint16_t value = 0;
    TIFFGetField(file.get(), id, &value);
    return int{value};
  };
  std::vector<T> found;
  do {
    REQUIRE(tag(TIFFTAG_SAMPLEFORMAT) == sample_format);
    REQUIRE(tag(TIFFTAG_COMPRESSION) == compression);
    REQUIRE(static_cast<std::size_t>(TIFFScanlineSize(file.get())) == pixels.extent(2) * sizeof(T));
    std::vector<T> row(pixels.extent(2));
    for (std::uint32_t y = 0; y < pixels.extent(1); ++y) {
      REQUIRE(TIFFReadScanline(file.get(), row.data(), y, 0) == 1);
      found.insert(found.end(), row.begin(), row.end());
    }
  } while (TIFFReadDirectory(file.get()) != 0);
  REQUIRE((found == support::values_of(pixels)));
}

template <class T>
void check_type(const std::filesystem::path& path, int sample_format, T lowest, T highest) {
  // The last has several strips, the final one short.
  for (const auto& extents : {cle::shape{1, 1, 1}, cle::shape{3, 5, 1}, cle::shape{2, 301, 1001}}) {
    const auto pixels = support::random_pixels<T>(extents, 1, lowest, highest);
    cle::write_tiff(path, pixels);
    check_file(path, pixels, sample_format, COMPRESSION_NONE);
    cle::write_tiff(path, pixels, {.compression = cle::tiff_compression::deflate});
    check_file(path, pixels, sample_format, COMPRESSION_ADOBE_DEFLATE);
    REQUIRE(cle::read_tiff_info(path).shape == extents);
    REQUIRE((support::values_of(cle::read_tiff<T>(path)) == support::values_of(pixels)));
  }
}

std::ptrdiff_t files_in(const support::scratch_folder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

}  // namespace

TEST_CASE("pixels are written in their own type") {
  const support::scratch_folder folder;
  check_type<std::uint8_t>(folder / "a.tif", SAMPLEFORMAT_UINT, 0, 255);
  check_type<std::int16_t>(folder / "a.tif", SAMPLEFORMAT_INT, -32768, 32767);
  check_type<std::uint32_t>(folder / "a.tif", SAMPLEFORMAT_UINT, 0, UINT32_MAX);
  check_type<double>(folder / "a.tif", SAMPLEFORMAT_IEEEFP, -1, 1);
  REQUIRE(files_in(folder) == 1);
}

TEST_CASE("a strided view is written as its dense copy") {
  const support::scratch_folder folder;
  const auto volume = support::random_pixels<float>(cle::shape{5, 7, 3}, 2);
  cle::write_tiff(folder / "a.tif",
                  cle::submdspan(volume.view(), cle::full_extent, cle::full_extent, 1));
  const auto plane = cle::read_tiff<float, 2>(folder / "a.tif");
  REQUIRE(plane.shape() == cle::shape{5, 7});
  for (std::size_t at = 0; at < plane.size(); ++at) REQUIRE(plane[at] == volume[(3 * at) + 1]);
}

TEST_CASE("a spacing and its unit are read back as they were written") {
  const support::scratch_folder folder;
  const auto path = folder / "a.tif";
  const auto pixels = support::random_pixels<float>(cle::shape{2, 3, 4}, 1);
  for (const std::string unit : {"", "nm", "\xC2\xB5m", "\"}, \\\n<OME "}) {
    cle::write_tiff(path, pixels, {.spacing = {0.29, 0.26, 1e-30}, .unit = unit});
    REQUIRE(cle::read_tiff_info(path).spacing == cle::voxel_spacing(0.29, 0.26, 1e-30));
    REQUIRE(cle::read_tiff_info(path).unit == unit);
  }
  REQUIRE_FAILS(cle::write_tiff(path, pixels, {.spacing = {1, 2}}), cle::argument_error, "2 axes");
  REQUIRE_FAILS(cle::write_tiff(path, pixels, {.spacing = 0}), cle::argument_error, "positive");
  REQUIRE_FAILS(cle::write_tiff(path, pixels, {.unit = "\xFF"}), cle::argument_error, "UTF-8");

  cle::write_tiff(path, cle::mdspan(pixels.data(), 6, 4), {.spacing = {2, 0.5}, .unit = "mm"});
  REQUIRE(cle::read_tiff_info(path).plane_spacing() == cle::voxel_spacing(2, 0.5));
  REQUIRE(support::known_steps(cle::read_tiff_info(path).spacing) == std::array{false, true, true});
}

TEST_CASE("a step that the source did not give is not written") {
  const support::scratch_folder folder;
  const auto pixels = support::random_pixels<float>(cle::shape{2, 3, 4}, 1);
  cle::write_tiff(folder / "source.tif", cle::mdspan(pixels.data(), 6, 4),
                  {.spacing = {0.25, 0.5}, .unit = "um"});
  const cle::tiff_info info = cle::read_tiff_info(folder / "source.tif");
  REQUIRE(info.spacing == cle::voxel_spacing(1, 0.25, 0.5));
  for (const char* name : {"labels.tif", "labels.ome.tif"}) {
    cle::write_tiff(folder / name, pixels, {.spacing = info.spacing, .unit = info.unit});
    const cle::voxel_spacing written = cle::read_tiff_info(folder / name).spacing;
    CHECK(written == info.spacing);
    CHECK(support::known_steps(written) == std::array{false, true, true});
  }
  cle::write_tiff(folder / "bare.tif", pixels);
  CHECK_FALSE(cle::read_tiff_info(folder / "bare.tif").plane_spacing().is_known(1));
}

TEST_CASE("device arrays, views and expressions are written as their pixels") {
  const support::scratch_folder folder;
  const auto pixels = support::random_pixels<float>(cle::shape{2, 3, 5, 7}, 3);
  const auto array = cle::push(pixels);
  const auto same_file = [&](const auto& on_device, std::string_view axes) {
    cle::write_tiff(folder / "a.tif", on_device, {.axes = axes});
    cle::write_tiff(folder / "b.tif", cle::pull(on_device), {.axes = axes});
    REQUIRE((cle::detail::read_file(folder / "a.tif") == cle::detail::read_file(folder / "b.tif")));
  };
  same_file(array, "ZCYX");
  same_file(array, "ZYXC");
  same_file(array.slice(0, 1).region({1, 1, 2}, {2, 3, 4}), "");
  same_file(array.slice(0, 1) + 1, "");
  REQUIRE(cle::read_tiff<float>(folder / "a.tif")(2, 4, 6) == pixels(1, 2, 4, 6) + 1);
}

TEST_CASE("the examples in docs/files.md") {
  const support::scratch_folder folder;
  const auto path = folder / "a.tif";
  const auto movie = support::random_pixels<float>(cle::shape{2, 5, 3, 4, 7}, 4);
  const auto photograph = support::random_pixels<std::uint8_t>(cle::shape{4, 7, 3}, 5);

  cle::write_tiff(path, movie, {.spacing = {2, 0.5, 0.5}, .unit = "um", .axes = "TZCYX"});
  cle::write_tiff(folder / "colours.tif", photograph, {.axes = "YXS"});

  auto stack = cle::read_tiff<float>(path, {.channel = 1, .axes = "TZCYX"});

  REQUIRE(stack(4, 3, 6) == movie(0, 4, 1, 3, 6));
  REQUIRE(cle::read_tiff_info(folder / "colours.tif").rgb);
}

TEST_CASE("BigTIFF starts before the file could pass 4 GiB") {
  const auto is_big = [](const cle::detail::dims& extents) {
    return cle::detail::tiff_plan({"a.tif", cle::pixel_type::uint8, extents, {}}).is_big();
  };
  REQUIRE(!is_big({3072, 1024, 1024}));
  REQUIRE(is_big({65535, 65536}));
  REQUIRE(is_big({20'000'000, 7, 7}));
}

TEST_CASE("a write that cannot start says why") {
  const support::scratch_folder folder;
  const auto pixels = support::random_pixels<float>(cle::shape{2, 3}, 1);
  REQUIRE_FAILS(cle::write_tiff(folder / "absent/a.tif", pixels), cle::io_error, "absent/a.tif");
  REQUIRE_FAILS(cle::write_tiff(folder.path(), pixels), cle::io_error, "not a regular file");
  REQUIRE_FAILS(cle::write_tiff(folder / "a.tif", cle::host_array<float, 2>({0, 3})),
                cle::shape_error, "(0, 3)");
  REQUIRE(files_in(folder) == 0);
}

#ifdef RLIMIT_FSIZE
TEST_CASE("a write that runs out of room, at any point, leaves the old file") {
  const support::scratch_folder folder;
  const auto path = folder / "a.tif";
  const auto pixels = support::random_pixels<float>(cle::shape{2, 5, 7}, 1);
  cle::write_tiff(path, pixels);
  const auto needed = std::filesystem::file_size(path);
  cle::detail::write_file(path, "old");

  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  REQUIRE(std::signal(SIGXFSZ, SIG_DFL) != SIG_ERR);  // which would end the process
  for (rlimit tight{0, usual.rlim_max}; tight.rlim_cur < needed; ++tight.rlim_cur) {
    std::string message;
    setrlimit(RLIMIT_FSIZE, &tight);
    try {
      cle::write_tiff(path, pixels);
    } catch (const cle::io_error& problem) {
      message = problem.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    CAPTURE(tight.rlim_cur);
    REQUIRE_THAT(message, Catch::Matchers::StartsWith("cannot write '" + path.string()));
    REQUIRE(cle::detail::read_file(path) == "old");
    REQUIRE(files_in(folder) == 1);
  }
}
#endif

#ifdef __linux__
namespace {
std::atomic<bool> closing_fails = false;
}

/// Stands in for the system's, to report a full quota as late as a network file system does.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int close(int descriptor) {
  const int result = reinterpret_cast<int (*)(int)>(dlsym(RTLD_NEXT, "close"))(descriptor);
  if (!closing_fails) return result;
  errno = EDQUOT;
  return -1;
}

TEST_CASE("an error that shows only at closing leaves the old file") {
  const support::scratch_folder folder;
  const auto path = folder / "a.tif";
  const auto pixels = support::random_pixels<float>(cle::shape{2, 5, 7}, 1);
  cle::detail::write_file(path, "old");
  for (const auto packing : {cle::tiff_compression::none, cle::tiff_compression::deflate}) {
    cle::tiff_sink<float> sink(path, pixels.shape(), {.compression = packing});
    sink.write({}, pixels.view());
    closing_fails = true;
    REQUIRE_FAILS(cle::write_tiff(path, pixels, {.compression = packing}), cle::io_error, "quota");
    REQUIRE_FAILS(sink.commit(), cle::io_error, "quota");
    closing_fails = false;
    REQUIRE(cle::detail::read_file(path) == "old");
    REQUIRE(files_in(folder) == 1);
  }
}
#endif
