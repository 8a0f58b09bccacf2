// With no halo given, tiles give the untiled result or refuse the operation.

#include <clespan/ops/pointwise/copy.hpp>
#include <clespan/tiles.hpp>

#include "checks.hpp"

namespace cases {
namespace {

template <std::size_t Rank>
cle::device_array<float, Rank> as_floats(const array& pixels) {
  return with_type(pixels.form().type,
                   [&]<class T>(T) { return cle::copy<float>(pixels.as<T, Rank>()); });
}

/// The first input passes through apply_tiled, and the others that cover the scene are cut to
/// match.
template <class T, std::size_t Rank>
image in_tiles(const trial& attempt) {
  const point& size = attempt.where.extents;
  cle::host_array<T, Rank> volume(shape_of<Rank>(size));
  std::ranges::transform(attempt.inputs[0].pixels, volume.begin(),
                         [](double value) { return static_cast<T>(value); });
  const arguments whole = attempt.uploaded();
  std::size_t tiles = 0;
  const auto work = [&](cle::device_array<T, Rank>& pixels, const cle::tile<Rank>& where) {
    arguments given = whole;
    given[0] = array(pixels.view());
    for (std::size_t k = 1; k < attempt.inputs.size(); ++k) {
      if (!attempt.covers_scene(k)) continue;
      given.at(k) = whole.at(k).region(point_of(where.origin, 0), given[0].extents());
    }
    const array result = attempt.call(given, attempt.how);
    tiles += where.probe ? 0 : 1;
    // A result of another shape must be refused for its reach, not for that shape.
    const bool fits = result.form().rank == Rank && result.extents() == given[0].extents();
    if (!fits && !attempt.row->refused_in_tiles) throw std::logic_error("not in the tile's shape");
    return as_floats<Rank>(fits ? result : given[0]);
  };
  cle::tile_options options;
  options.largest_tile.assign(Rank, 12);
  const auto tiled = cle::apply_tiled(volume, work, options);
  CHECK(tiles > 1);
  return {size, numbers(tiled.begin(), tiled.end())};
}

image run_in_tiles(const trial& attempt) {
  return with_type(attempt.formats[0].type, [&]<class T>(T) -> image {
    if constexpr (sizeof(T) <= 4) {
      return attempt.where.rank == 3 ? in_tiles<T, 3>(attempt) : in_tiles<T, 2>(attempt);
    } else {
      throw std::logic_error("the first input has 64 bits");
    }
  });
}

std::string unless_refused(const trial& attempt) try {
  run_in_tiles(attempt);
  return "apply_tiled did not refuse it";
} catch (const cle::shape_error& failure) {
  return std::string("it was refused only for a shape: ") + failure.what();
} catch (const cle::argument_error&) {
  return {};
}

TEST_CASE("tiles give the untiled result, or refuse", "[tiled]") {
  for_each_row([](const description& row) {
    const scene where{row.rank, row.rank == 3 ? point{21, 29, 35} : point{1, 47, 59}};
    const trial attempt(row, where, row.sampled);
    if (!attempt.covers_scene(0) || row.fits_no_tile) return;
    const array untiled = attempt.run();
    if (row.refused_in_tiles) {
      expect_no(unless_refused(attempt), attempt.title());
      return;
    }
    const image expected =
        each_pixel(untiled.pulled(), [](double v) { return static_cast<float>(v); });
    expect_no(mismatch(run_in_tiles(attempt), expected, row.tolerance * magnitude(expected)),
              attempt.title());
  });
}

}  // namespace
}  // namespace cases
