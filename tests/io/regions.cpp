// Files that are read and written box by box.

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include <clespan/array/transfer.hpp>
#include <clespan/io/raw.hpp>
#include <clespan/io/tiff.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/tiles/apply.hpp>

#include "tiff_maker.hpp"

namespace {

using word = std::uint16_t;
using volume = cle::host_array<word, 3>;
using cle::detail::read_file;
using cle::detail::write_file;

static_assert(cle::region_source<cle::tiff_source<float, 2>> &&
              cle::region_source<cle::raw_source<float, 4>>);
static_assert(cle::region_sink<cle::tiff_sink<float, 2>> &&
              cle::region_sink<cle::raw_sink<float, 1>>);

struct part {
  cle::position<3> origin;
  cle::shape<3> extents;
};

volume cut(const volume& whole, const part& box) {
  volume pixels(box.extents);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t row = i / box.extents[2];
    pixels[i] = whole(box.origin[0] + (row / box.extents[1]),
                      box.origin[1] + (row % box.extents[1]), box.origin[2] + (i % box.extents[2]));
  }
  return pixels;
}

template <class Source>
std::vector<word> read(Source& source, const part& box) {
  volume pixels(box.extents);
  source.read(box.origin, pixels.view());
  return support::values_of(pixels);
}

template <class Source>
void check_boxes(Source source, const volume& expected) {
  REQUIRE(source.shape() == expected.shape());
  std::mt19937 engine(1);
  part box{{}, expected.shape()};
  for (int round = 0; round < 12; ++round) {
    CAPTURE(box.origin, box.extents);
    REQUIRE((read(source, box) == support::values_of(cut(expected, box))));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.origin[axis] = engine() % 3 == 0 ? 0 : engine() % expected.extent(axis);
      const std::size_t room = expected.extent(axis) - box.origin[axis];
      box.extents[axis] = engine() % 3 == 0 ? room : engine() % (room + 1);
    }
  }
  REQUIRE_FAILS(read(source, {{0, 1, 0}, expected.shape()}), cle::shape_error, "reaches outside");
}

/// Writes boxes of up to `step`, in order if the seed is 0.
template <class Sink>
void write_boxes(Sink& sink, const volume& pixels, const cle::shape<3>& step, unsigned seed) {
  std::vector<part> boxes;
  const cle::shape<3> all = pixels.shape();
  for (std::size_t z = 0; z < all[0]; z += step[0]) {
    for (std::size_t y = 0; y < all[1]; y += step[1]) {
      for (std::size_t x = 0; x < all[2]; x += step[2]) {
        boxes.push_back({{z, y, x},
                         {std::min(step[0], all[0] - z), std::min(step[1], all[1] - y),
                          std::min(step[2], all[2] - x)}});
      }
    }
  }
  if (seed != 0) std::shuffle(boxes.begin(), boxes.end(), std::mt19937(seed));
  for (const part& box : boxes) sink.write(box.origin, cut(pixels, box).view());
}

std::string bytes_of(const volume& pixels, bool swapped = false) {
  std::string bytes(reinterpret_cast<const char*>(pixels.data()), 2 * pixels.size());
  for (std::size_t at = 0; swapped && at < bytes.size(); at += 2) {
    std::swap(bytes[at], bytes[at + 1]);
  }
  return bytes;
}

struct in_folder {
  support::scratch_folder folder;
  std::filesystem::path path = folder / "image";

  [[nodiscard]] std::ptrdiff_t files() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  /// Calls `check` with a function that opens a sink, for each kind of sink.
  template <class Check>
  void for_sinks(const cle::shape<3>& extents, const Check& check) const {
    for (const auto packing : {cle::tiff_compression::none, cle::tiff_compression::deflate}) {
      check([&] { return cle::tiff_sink<word>(path, extents, {.compression = packing}); });
    }
    check([&] { return cle::raw_sink<word>(path, extents); });
  }
};

}  // namespace

TEST_CASE_METHOD(in_folder, "any box of any layout of TIFF gives its pixels") {
  const auto pixels = support::random_pixels<word>(cle::shape{3, 37, 41}, 1, 0, 4095);
  for (unsigned layout = 0; layout < 64; ++layout) {
    const auto has = [&](unsigned bit) { return (layout >> bit & 1U) != 0; };
    CAPTURE(layout);
    maker::page like{.height = 37, .width = 41, .samples = 3, .bits = has(0) ? 12U : 16U};
    like.photometric = PHOTOMETRIC_RGB;
    like.planar = has(1);
    like.compression = has(2) ? COMPRESSION_LZW : COMPRESSION_NONE;
    like.tile_height = like.tile_width = has(3) ? 16 : 0;
    like.strip_rows = has(4) ? 5 : 37;
    std::vector<maker::page> pages = maker::stack(3, {}, like);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const std::size_t area = pixels.size() / 3;
      pages[i / area].values[(3 * (i % area)) + 1] = pixels[i];
    }
    maker::save(path, pages, has(5) ? "wb8" : "wl");
    check_boxes(cle::tiff_source<word>(path, {.channel = 1}), pixels);
  }
}

TEST_CASE_METHOD(in_folder, "boxes come from ImageJ's one directory, and from one huge strip") {
  const auto pixels = support::random_pixels<word>(cle::shape{2, 400, 401}, 2, 0, 65535);
  write_file(path, maker::bare_file("ImageJ=1.53t\nimages=2\nslices=2\n",
                                    bytes_of(pixels, std::endian::native == std::endian::little),
                                    {{TIFFTAG_IMAGEWIDTH, 401},
                                     {TIFFTAG_IMAGELENGTH, 400},
                                     {TIFFTAG_STRIPBYTECOUNTS, 2 * 400 * 401}}));
  REQUIRE(cle::tiff_source<word>(path).block_shape() == cle::shape{1, 1, 401});
  check_boxes(cle::tiff_source<word>(path), pixels);
}

TEST_CASE_METHOD(in_folder, "a damaged strip spoils only the boxes that touch it, in any thread") {
  maker::save(path, maker::stack(2, {}, {.compression = COMPRESSION_ADOBE_DEFLATE}));
  std::string bytes = read_file(path);
  bytes.replace(8, 4, "junk");  // the first strip follows the header
  write_file(path, bytes);
  cle::tiff_source<word> source(path);
  REQUIRE(source.block_shape() == cle::shape{1, 3, 9});
  REQUIRE(read(source, {{0, 3, 0}, {1, 4, 9}}) == std::vector<word>(36, 0));
  REQUIRE(read(source, {{1, 0, 0}, {1, 7, 9}}) == std::vector<word>(63, 10));
  std::string message;
  std::thread([&] {
    try {
      read(source, {{0, 2, 0}, {1, 2, 9}});
    } catch (const cle::io_error& problem) {
      message = problem.what();
    }
  }).join();
  REQUIRE_THAT(message, Catch::Matchers::ContainsSubstring("page 0 cannot be decoded (libtiff: "));
}

TEST_CASE_METHOD(in_folder, "boxes in any order give the file that one write gives") {
  const auto pixels = support::random_pixels<word>(cle::shape{3, 341, 401}, 3);
  for (const auto packing : {cle::tiff_compression::none, cle::tiff_compression::deflate}) {
    const cle::tiff_write_options options{.compression = packing, .spacing = {2, 1, 1}};
    cle::write_tiff(folder / "whole", pixels, options);
    unsigned seed = 0;
    for (const cle::shape<3> step : {cle::shape{2, 341, 401}, cle::shape{1, 341, 401},
                                     cle::shape{2, 100, 401}, cle::shape{2, 150, 97}}) {
      CAPTURE(step);
      cle::tiff_sink<word> sink(path, pixels.shape(), options);
      write_boxes(sink, pixels, step, seed++);
      sink.commit();
      REQUIRE((read_file(path) == read_file(folder / "whole")));
      REQUIRE(files() == 2);
    }
  }
  cle::raw_sink<word> sink(path, pixels.shape());
  write_boxes(sink, pixels, {2, 150, 97}, 1);
  sink.commit();
  REQUIRE((read_file(path) == bytes_of(pixels)));
}

TEST_CASE_METHOD(in_folder, "a sink takes channels and colours on any axis") {
  const auto pixels = support::random_pixels<word>(cle::shape{5, 7, 3}, 8);
  for (const char* axes : {"CYX", "YTX", "YXC", "YXS"}) {
    CAPTURE(axes);
    cle::write_tiff(folder / "whole", pixels, {.axes = axes});
    cle::tiff_sink<word> sink(path, pixels.shape(), {.axes = axes});
    write_boxes(sink, pixels, {2, 3, 2}, 1);
    sink.commit();
    REQUIRE((read_file(path) == read_file(folder / "whole")));
  }
}

TEST_CASE_METHOD(in_folder, "a strip that many boxes share is not decoded for each") {
  // Pages that stay in memory, that together do not, and one that alone does not.
  for (const auto extents :
       {cle::shape{2, 512, 64}, cle::shape{3, 6000, 1024}, cle::shape{1, 17000, 1024}}) {
    CAPTURE(extents);
    const auto value = [](std::size_t z, std::size_t y) { return static_cast<word>(z + y); };
    {
      const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), "w"), TIFFClose);
      maker::page like{.compression = COMPRESSION_ADOBE_DEFLATE};
      like.height = like.strip_rows = static_cast<std::uint32_t>(extents[1]);
      like.width = static_cast<std::uint32_t>(extents[2]);
      for (std::size_t z = 0; z < extents[0]; ++z) {
        maker::set_tags(file.get(), like);
        for (std::uint32_t y = 0; y < like.height; ++y) {
          std::vector<word> row(like.width, value(z, y));
          TIFFWriteScanline(file.get(), row.data(), y, 0);
        }
        REQUIRE(TIFFWriteDirectory(file.get()) != 0);
      }
    }
    cle::tiff_source<word> source(path);
    const std::size_t last = extents[0] - 1;  // a whole strip first, then parts of it
    REQUIRE(read(source, {{last, 0, 0}, {1, extents[1], extents[2]}}).back() ==
            value(last, extents[1] - 1));
    for (std::size_t step = 0; step < 32; ++step) {
      // In any order of threads the cache has settled by now. Another decoding would fail.
      if (step == 12) std::fstream(path, std::ios::in | std::ios::out).seekp(8) << "junk";
      const std::size_t y = step * extents[1] / 32;
      std::vector<word> expected;
      for (std::size_t z = 0; z < extents[0]; ++z) expected.insert(expected.end(), 3, value(z, y));
      REQUIRE(read(source, {{0, y, 50}, {extents[0], 1, 3}}) == expected);
    }
    REQUIRE_FAILS(cle::read_tiff<word>(path), cle::io_error, "cannot be decoded");
  }
}

TEST_CASE_METHOD(in_folder, "tiles run from file to file") {
  const auto pixels = support::random_pixels<word>(cle::shape{30, 90, 101}, 7);
  cle::write_tiff(folder / "volume.tif", pixels, {.spacing = {4, 0.5, 0.5}, .unit = "nm"});
  const auto blur = [](const auto& tile) { return cle::gaussian_blur(tile, 1); };
  const std::size_t budget = 2 * pixels.size();
  const std::vector<float> expected = support::values_of(cle::pull(blur(cle::push(pixels))));

  cle::tiff_source<std::uint16_t> source(folder / "volume.tif");
  const cle::tiff_info& info = source.info();
  cle::tiff_sink<float> sink(folder / "blurred.tif", source.shape(),
                             {.spacing = info.spacing, .unit = info.unit});
  cle::apply_tiled(source, sink, blur, {.memory_budget = budget});
  REQUIRE((support::values_of(cle::read_tiff<float>(folder / "blurred.tif")) == expected));
  REQUIRE(cle::read_tiff_info(folder / "blurred.tif").spacing == cle::voxel_spacing(4, 0.5, 0.5));

  write_file(path, bytes_of(pixels));
  cle::apply_tiled(cle::raw_source<word>(path, pixels.shape()),
                   cle::raw_sink<float>(path, pixels.shape()), blur, {.memory_budget = budget});
  cle::host_array<float, 3> blurred(pixels.shape());
  cle::raw_source<float>(path, pixels.shape()).read({}, blurred.view());
  REQUIRE((support::values_of(blurred) == expected));
}

TEST_CASE_METHOD(in_folder, "a plane is written and read with rank 2") {
  const std::vector<float> rows{1, 2, 3, 4, 5, 6};
  cle::tiff_sink<float, 2> sink(path, {2, 3});
  sink.write({1, 0}, cle::mdspan(rows.data(), 1, 3));
  sink.write({0, 0}, cle::mdspan(rows.data() + 3, 1, 3));
  sink.commit();
  std::vector<double> columns(4);
  cle::tiff_source<double, 2>(path).read({0, 1}, cle::mdspan(columns.data(), 2, 2));
  REQUIRE(columns == std::vector<double>{5, 6, 2, 3});
}

TEST_CASE_METHOD(in_folder, "a sink that could pass 4 GiB is a BigTIFF from the start") {
  const cle::tiff_sink<word> sink(path, {2200, 1024, 1024});
  const std::string header = read_file(std::filesystem::directory_iterator(folder.path())->path());
  REQUIRE(header.at(2) + header.at(3) == TIFF_VERSION_BIG);
}

TEST_CASE_METHOD(in_folder, "only a complete file takes the old one's place") {
  const auto pixels = support::random_pixels<word>(cle::shape{2, 5, 7}, 4);
  const volume slice = cut(pixels, {{}, {1, 5, 7}});
  for_sinks(pixels.shape(), [&](const auto& open) {
    write_file(path, "old");
    {
      auto sink = open();
      sink.write({1, 0, 0}, slice.view());
      REQUIRE_FAILS(sink.commit(), cle::io_error, "only 35 of its 70 pixels");
      REQUIRE_FAILS(sink.write({2, 0, 0}, slice.view()), cle::shape_error, "reaches outside");
      sink.write({0, 0, 0}, slice.view());
    }
    REQUIRE(read_file(path) == "old");
    REQUIRE(files() == 1);

    auto sink = open();
    sink.write({}, pixels.view());
    REQUIRE(read_file(path) == "old");
    sink.commit();
    REQUIRE(read_file(path) != "old");
    REQUIRE(files() == 1);
    REQUIRE_FAILS(sink.write({}, pixels.view()), cle::io_error, "was committed");
    REQUIRE_FAILS(sink.commit(), cle::io_error, "was committed");
  });
  REQUIRE_FAILS(cle::raw_sink<word>(folder / "absent/a", {1, 1, 1}), cle::io_error, "absent/a");
  REQUIRE_FAILS(cle::tiff_sink<word>(folder / "absent/a", {1, 1, 1}), cle::io_error, "absent/a");
}

TEST_CASE_METHOD(in_folder, "a sink that runs out of room says so, and cannot be committed") {
  const auto pixels = support::random_pixels<word>(cle::shape{2, 50, 70}, 5);
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  REQUIRE(std::signal(SIGXFSZ, SIG_DFL) != SIG_ERR);  // which would end the process
  write_file(path, "old");
  for_sinks(pixels.shape(), [&](const auto& open) {
    for (rlimit tight{0, usual.rlim_max}; tight.rlim_cur < 14000; tight.rlim_cur += 1777) {
      auto sink = open();
      std::string message;
      setrlimit(RLIMIT_FSIZE, &tight);
      try {
        write_boxes(sink, pixels, {1, 20, 70}, 1);
      } catch (const cle::io_error& problem) {
        message = problem.what();
      }
      setrlimit(RLIMIT_FSIZE, &usual);
      REQUIRE_THAT(message, Catch::Matchers::StartsWith("cannot write '" + path.string()));
      REQUIRE_FAILS(sink.commit(), cle::io_error, "has failed");
    }
    REQUIRE(read_file(path) == "old");
    REQUIRE(files() == 1);
  });
}

TEST_CASE_METHOD(in_folder, "a raw file may have a header and either byte order") {
  const auto pixels = support::random_pixels<word>(cle::shape{5, 33, 47}, 6, 0, 65535);
  write_file(path, bytes_of(pixels) + "more");
  check_boxes(cle::raw_source<word>(path, pixels.shape()), pixels);

  // The header's odd length cuts a pixel in two where one mapped window ends.
  constexpr std::size_t header = (std::size_t{1} << 22U) - 5001;
  write_file(path, std::string(header, 'x') +
                       bytes_of(pixels, std::endian::native == std::endian::little));
  check_boxes(cle::raw_source<word>(path, pixels.shape(),
                                    {.offset = header, .byte_order = std::endian::big}),
              pixels);
}

TEST_CASE_METHOD(in_folder, "a raw file that is too short is refused, also if it shrinks") {
  const cle::shape extents{2, 100, 100};
  REQUIRE_FAILS(cle::raw_source<word>(path, extents), cle::io_error, path.string());
  REQUIRE_FAILS(cle::raw_source<word>(folder.path(), extents), cle::io_error, "not a regular file");
  write_file(path, std::string(40000, 'x'));
  REQUIRE_FAILS(cle::raw_source<float>(path, extents), cle::io_error,
                "it has 40000 bytes, but float32 pixels of shape (2, 100, 100) need 80000");
  REQUIRE_FAILS(cle::raw_source<word>(path, extents, {.offset = 1}), cle::io_error, "offset 1");
  REQUIRE_FAILS(cle::raw_source<word>(path, extents, {.offset = UINT64_MAX}), cle::io_error,
                "need");
  const cle::raw_source<word> source(path, extents);
  std::filesystem::resize_file(path, 100);
  REQUIRE_FAILS(read(source, {{}, extents}), cle::io_error, "it has 100 bytes");
}

TEST_CASE_METHOD(in_folder, "a raw file is read past 4 GiB, and does not stay in memory") {
  const cle::shape extents{2100, 1024, 1024};
  write_file(path, "");
  std::filesystem::resize_file(path, (2 * extents.size()) - 2);  // a hole, which takes no room
  std::ofstream(path, std::ios::binary | std::ios::app) << "\x01\x01";
  const cle::raw_source<word> source(path, extents);
  REQUIRE(read(source, {{2099, 1023, 1022}, {1, 1, 2}}) == std::vector<word>{0, 257});

#ifdef __linux__
  const auto peak_kibibytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const long before = peak_kibibytes();
  read(source, {{}, {100, 1024, 1}});  // touches each page of 200 MiB
  REQUIRE(peak_kibibytes() - before < 50L * 1024);
#endif
}
