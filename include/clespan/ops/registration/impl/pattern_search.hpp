#pragma once

// The bodies are in match_template.ipp.

#include <cstddef>

#include <clespan/frame/call.hpp>

namespace clespan {
struct match_template_options;
}  // namespace clespan

namespace clespan::detail {

/// All of template matching but the sum of products, which is direct or by Fourier transforms.
/// Its arrays are real, and lack the axes on which the image has extent 1.
class pattern_search {
 public:
  /// Checks the arguments, and declares the reach.
  pattern_search(call& user, const term& pattern, const match_template_options& options);

  /// With the padding, if any. A kernel may read a few values past its end.
  [[nodiscard]] const array_ref& image() const { return image_; }
  /// They sum to 0, and their products with a window to its deviation times the coefficient.
  [[nodiscard]] const array_ref& weights() const { return weights_; }
  /// How many windows there are along each axis.
  [[nodiscard]] const dims& places() const { return dst_.extents; }

  /// The sums of products for image(), each from the pixels of its window alone.
  [[nodiscard]] array_ref direct_products() const;

  /// Writes the result from the `products` for `pixels`, which are image() on any scale. A window
  /// is flat up to `least_deviation`.
  void finish(const array_ref& pixels, const array_ref& products, double least_deviation) const;

 private:
  /// At the first pixel of each window, in arrays of the pixels' shape.
  struct moments {
    array_ref means;  // less that first pixel, so that an offset costs no digits
    array_ref variances;
  };

  [[nodiscard]] moments moments_of(const array_ref& pixels) const;
  [[nodiscard]] array_ref weights_of(const array_ref& pattern) const;
  [[nodiscard]] std::size_t lanes() const { return op_->tuning().for_cpu ? 8 : 1; }
  [[nodiscard]] std::size_t rows() const { return op_->tuning().for_cpu ? 4 : 8; }
  [[nodiscard]] std::size_t items_across() const;
  [[nodiscard]] compiled_program& program() const;

  const operation* op_;
  pixel_type real_;
  dims window_;
  array_ref dst_;
  array_ref image_;
  array_ref weights_;
};

}  // namespace clespan::detail
