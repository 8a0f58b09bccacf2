#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <clespan/engines/stencil.hpp>

namespace clespan::detail {

/// A copy of an image as reals, with a margin, for the kernels that follow padded_runs.cl. Their
/// windows read each pixel many times, and so convert it and find the border only once.
class padded_image {
 public:
  /// What one item finds together: so many runs above and behind one another.
  struct cell {
    cl_int rows;
    cl_int planes;
  };

  /// `src` is a plain buffer that has pixels, and `margin` is along x, y and z.
  padded_image(const operation& op, const array_ref& src, pixel_type real,
               const std::array<cl_int, 3>& margin, const filter_options& options, cell each);

  [[nodiscard]] const array_ref& pixels() const { return pixels_; }

  /// The last of PADDED_PARAMETERS, with which those of run() start.
  [[nodiscard]] argument layout() const;

  /// Fills a plain buffer of reals in the image's shape. `cost` is about the reads for one pixel.
  void run(const kernel_source& file, macros definitions, std::string_view kernel,
           const array_ref& dst, std::uint64_t cost,
           std::initializer_list<argument> parameters) const;

 private:
  const operation* op_;
  int4 shape_{};
  int4 margin_;
  int4 cell_{};
  int4 cells_{};
  array_ref pixels_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/padded_image.ipp>
#endif
