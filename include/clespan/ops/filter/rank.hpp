#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

#include <clespan/base/light_vector.hpp>
#include <clespan/ops/filter/footprint.hpp>
#include <clespan/ops/filter/median_network.hpp>

namespace clespan {

/// The choices of median().
struct median_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  /// Leaves NaN out, where otherwise it counts as greater than any number. An even number of pixels
  /// then gives the mean of the middle two, and none gives NaN.
  bool skip_nan = false;
};

namespace detail {

/// The network for a box of 3x3, 5x5 or 3x3x3 pixels; null for any other footprint.
CLESPAN_HOST_CONTROL inline const std::string* network_for(const footprint& area) {
  const auto [x, y, z] = area.radii;
  if (!area.is_box || x != y || x == 0 || x + z > 2) return nullptr;
  // Never destroyed, since a static object's destructor may still filter.
  static const auto* const networks = new std::array<std::string, 3>{
      median_network(1, 0).code(), median_network(2, 0).code(), median_network(1, 1).code()};
  return &(*networks)[z == 1 ? 2 : x == 2 ? 1 : 0];
}

CLESPAN_HOST_CONTROL inline void filter_median(const filter_call& call,
                                               std::span<const double> radii, connectivity shape,
                                               const median_options& options) {
  const operation& op = call.op;
  const footprint area = footprint_of(call, radii, shape, options.border);
  const filter_options edge{options.border, options.constant};
  const bool skips_nan = options.skip_nan && facts(call.src.type).is_real;
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    stencil_program program{&kernels::rank_cl, out.type, pixel_type::float32,
                            &kernels::order_keys_cl};
    if (const std::string* network = network_for(area); network != nullptr && !skips_nan) {
      program.kernels = &kernels::median_network_cl;
      program.definitions.set("RADIUS", area.radii[0]).set("RADIUS_Z", area.radii[2]);
      program.definitions.set("NETWORK", *network);
      stencil(op, call.src, program, edge).run("median_by_network", out, 128, {}, {2, 2});
      return;
    }
    const light_vector<int4> rows = rows_of(op, area);
    const std::uint64_t pixels = pixels_in(rows);
    require_few(op, pixels, "pixels");
    const array_ref table = upload_offsets(op, rows);
    const std::uint64_t steps = (std::min)(pixels, std::uint64_t{8 * out.pixel_bytes()}) + 2;
    stencil(op, call.src, program, edge)
        .run("median_by_counting", out, pixels * steps,
             {reads(table), static_cast<cl_int>(rows.size()), static_cast<cl_uint>(pixels),
              cl_int{skips_nan}});
  });
}

CLESPAN_HOST_CONTROL inline void filter_mode(const filter_call& call, std::span<const double> radii,
                                             connectivity shape) {
  const operation& op = call.op;
  const light_vector<int4> rows = rows_of(op, footprint_of(call, radii, shape, border::nearest));
  const std::uint64_t pixels = pixels_in(rows);
  require_few(op, pixels, "pixels");
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    const array_ref table = upload_offsets(op, rows);
    const std::uint64_t steps =
        out.pixel_bytes() == 1 ? (std::min)(pixels, std::uint64_t{256}) : pixels;
    stencil(op, call.src,
            {&kernels::rank_cl, out.type, pixel_type::float32, &kernels::order_keys_cl},
            {border::constant})
        .run("mode_by_counting", out, pixels * steps,
             {reads(table), static_cast<cl_int>(rows.size())});
  });
}

}  // namespace detail

/// The middle pixel, by value, of a box or ellipsoid that reaches floor(radius) pixels to each
/// side. Throws shape_error if the shapes differ, and argument_error for a negative or NaN radius
/// or a footprint of more than 2^22 pixels.
template <readable Src, writable Dst>
void median(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
            connectivity footprint = connectivity::box, const median_options& options = {}) {
  detail::filter_median(detail::begin_filter("median", src, dst), radius.values(), footprint,
                        options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto median(const Src& src, const per_axis<double, Src::rank()>& radius,
                          connectivity footprint = connectivity::box,
                          const median_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("median", src);
  clespan::median(src, dst, radius, footprint, options);
  return dst;
}

/// The most frequent value in a footprint as in median(); of several, the least. Only pixels inside
/// the image count. The time grows with the number of distinct values in the footprint.
template <readable Src, writable Dst>
void mode(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
          connectivity footprint = connectivity::box) {
  detail::filter_mode(detail::begin_filter("mode", src, dst), radius.values(), footprint);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto mode(const Src& src, const per_axis<double, Src::rank()>& radius,
                        connectivity footprint = connectivity::box) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("mode", src);
  clespan::mode(src, dst, radius, footprint);
  return dst;
}

}  // namespace clespan
