#pragma once

// One row for each public operation drives all of its checks. Rows stand in <family>.cpp:
//
//   FAMILY(filter) {
//     ROW("gaussian_blur", (intensity), cle::gaussian_blur(a, dst..., zyx(0.5, 1.25, 2)))
//         .REFERENCE(gaussian(a, {0.5, 1.25, 2}))
//         .tolerance(1e-5)
//         .holds(keeps_flat | follows_offset | follows_scale | commutes_with_flips)
//         .python("cle.gaussian_blur(a, **xyz('sigma', 0.5, 1.25, 2))");
//   }
//
// Name       "operation", or "operation:variant" for further rows. Variants are not benchmarked.
// Inputs     Up to three, of the kinds in inputs.hpp. They are `a`, `b` and `c` everywhere.
// Ranks      ROW is checked on volumes and on planes; ROW_3D and ROW_2D on only one of them.
// Call       Write `dst...` where the output goes, if the operation has one. `zyx(z, y, x)` is a
//            parameter for each axis: a std::array that follows the inputs' rank and arrangement
//            (see `axes`). The call gives an array, an expression, a number, a range of numbers or
//            an `image`; turn a table into numbers. In place: `(cle::set(a, 3), a)`.
// Reference  REFERENCE(expression) of `image`s (image.hpp), where a plane is (1, H, W); or
//            EACH_PIXEL(expression) of doubles. It gives an image, a number or `numbers`, before
//            any rounding to the output's type. neighborhood.hpp has the parts for filters.
// Python     An expression of NumPy arrays. peer.py lists what it may use; functions of your own
//            go into <family>.py. It is tried on float intensities, at the row's highest rank.
//
// Every row is checked for [reference], [types], [aliasing], [extent_1] and [tiled]. The members
// of `row` below say what else to expect. Unless the run is --full, a row gets one pixel type.
//
//   CLESPAN_ROWS='filter/gauss' test_cases '[reference],[properties]'
//
// runs the rows whose "family/name" has that regular expression in it. Rows build without Catch2,
// and one family's file links without the others.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "harness/call.hpp"
#include "image.hpp"
#include "inputs.hpp"

namespace cases {

/// What holds by meaning. Offsets and scales are applied to all the inputs that are intensities.
enum property : unsigned {
  keeps_flat = 1U << 0U,
  flat_gives_zero = 1U << 1U,
  follows_offset = 1U << 2U,
  ignores_offset = 1U << 3U,
  follows_scale = 1U << 4U,
  ignores_scale = 1U << 5U,
  /// A result in the shape of the inputs moves with them, and any other stays as it is.
  commutes_with_flips = 1U << 6U,
  commutes_with_transposes = 1U << 7U,
  commutes = commutes_with_flips | commutes_with_transposes,
  /// With those two: the result is labels, and only their numbering may change.
  up_to_ids = 1U << 8U,
};

using reference_function = image (*)(const image&, const image&, const image&);
using pixel_function = double (*)(double, double, double);

/// All that is known about one row.
struct description : compiled_call {
  std::string family;
  std::string name;
  reference_function reference = nullptr;
  pixel_function pixel_reference = nullptr;
  double tolerance = 0;
  bool truncates = false;
  bool returns_input_type = false;
  std::optional<cle::pixel_type> returned_type;
  bool refused_in_tiles = false;
  bool fits_no_tile = false;
  bool sees_every_axis = false;
  bool gives_positions = false;
  unsigned properties = 0;
  std::optional<std::ptrdiff_t> reach;
  std::optional<double> sampling_tolerance;
  std::string python;
  std::optional<double> python_tolerance;
  std::string difference;
  std::string timed_python;

  [[nodiscard]] std::string operation() const { return name.substr(0, name.find(':')); }
};

class row {
 public:
  row(const char* name, const compiled_call& call);

  row& reference(reference_function function);
  row& reference(pixel_function function);
  /// As a part of the greatest expected magnitude. Without it, results must be exact.
  row& tolerance(double relative);

  /// The result is selected or converted, so an integer output truncates where it would round.
  row& truncates();
  /// As truncates(), and the returned array has the pixel type of `a`.
  row& selects();
  /// The pixel type of the returned array; `any` is that of `a`.
  template <class Pixel>
  row& returns() {
    if constexpr (std::is_same_v<Pixel, any>) {
      facts_->returns_input_type = true;
    } else {
      facts_->returned_type = cle::pixel_type_of<Pixel>;
    }
    return *this;
  }
  /// The result is points, one in each row, or one point.
  row& gives_positions();

  /// It needs the whole image or depends on position, so apply_tiled must refuse it. Without this,
  /// tiles must give the untiled result. Neither is tried unless `a` covers the scene.
  row& whole_image();
  /// No tile can be tried: another input must match `a` but does not cover the scene, or the result
  /// is a box of `a`, which tiles follow and do not refuse.
  row& fits_no_tile();
  /// It acts on an axis of extent 1 too, as layout operations and transforms do.
  row& sees_every_axis();

  row& holds(unsigned properties);
  /// One NaN or hot pixel in `a` changes nothing more than `pixels` away along any axis.
  row& stays_within(std::ptrdiff_t pixels);
  /// The result stays the same when each pixel is cut in three. The call uses `zyx.spacing()`.
  row& ignores_sampling(double relative_tolerance);

  row& python(std::string expression);
  row& python(std::string expression, double relative_tolerance);
  /// The row of the table in docs/migration.md for which python() is not pyclesperanto's plain
  /// call.
  row& differs(std::string difference);
  /// pyclesperanto's plain call, for the benchmark, if python() is anything else.
  row& timed_against(std::string expression);

 private:
  description* facts_;
};

/// Makes the rows of a file known.
struct family {
  family(const char* name, void (*add_rows)()) noexcept;
};

/// The rows of all the families in this program, or those that CLESPAN_ROWS selects.
std::vector<const description*> all_rows();
std::vector<const description*> selected_rows();

}  // namespace cases

#define FAMILY(name)                                           \
  void add_##name##_rows();                                    \
  const ::cases::family name##_rows(#name, add_##name##_rows); \
  void add_##name##_rows()

#define CASES_ROW(highest, lowest, name, kinds, ...)                                          \
  ::cases::row(name, ::cases::compile<highest, lowest, ::cases::hash_of(name),                \
                                      ::cases::names_output(#__VA_ARGS__)>(                   \
                         []([[maybe_unused]] const auto& zyx, [[maybe_unused]] const auto& a, \
                            [[maybe_unused]] const auto& b, [[maybe_unused]] const auto& c,   \
                            [[maybe_unused]] const auto&... dst) { return __VA_ARGS__; },     \
                         CASES_LIST kinds))
#define CASES_LIST(...) __VA_ARGS__

#define ROW(name, kinds, ...) CASES_ROW(3, 2, name, kinds, __VA_ARGS__)
#define ROW_3D(name, kinds, ...) CASES_ROW(3, 3, name, kinds, __VA_ARGS__)
#define ROW_2D(name, kinds, ...) CASES_ROW(2, 2, name, kinds, __VA_ARGS__)

#define REFERENCE(...)                                                                       \
  reference(                                                                                 \
      []([[maybe_unused]] const ::cases::image& a, [[maybe_unused]] const ::cases::image& b, \
         [[maybe_unused]] const ::cases::image& c) -> ::cases::image { return __VA_ARGS__; })

#define EACH_PIXEL(...)                                                                            \
  reference(+[]([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) { \
    return static_cast<double>(__VA_ARGS__);                                                       \
  })
