#pragma once

/// \file
/// OpenCV's `cv::Mat` as a host view, and host views and device arrays as a `cv::Mat`.
/// Link `opencv_core`.

#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include <opencv2/core.hpp>

#include <clespan/array/transfer.hpp>

namespace clespan {

/// Where the channels of a `cv::Mat` come from.
enum class mat_channels : std::uint8_t {
  one,        ///< Every axis is an axis of the mat.
  last_axis,  ///< Shape (rows, columns, 3) is an interleaved image of three channels.
};

namespace detail {

template <class T>
constexpr int mat_depth() {
  constexpr std::array<int, 10> by_type{CV_8S, CV_8U, CV_16S, CV_16U, CV_32S,
                                        -1,    -1,    -1,     CV_32F, CV_64F};
  constexpr int depth = by_type[static_cast<std::size_t>(pixel_type_of<std::remove_const_t<T>>)];
  static_assert(depth >= 0,
                "clespan: a cv::Mat has no uint32 or 64-bit integer pixels; convert them, as in "
                "pull_mat<std::int32_t>(labels)");
  return depth;
}

/// The extents, and strides in pixels, that show `mat` or one `channel` of it with `rank` axes.
struct mat_layout {
  mat_layout(const cv::Mat& mat, int depth, std::size_t rank, std::optional<int> channel);

  void* first = nullptr;
  dims extents;
  dims strides;
};

template <class T, std::size_t Rank>
auto view_mat(const cv::Mat& mat, std::optional<int> channel) {
  const mat_layout layout(mat, mat_depth<T>(), Rank, channel);
  std::array<std::size_t, Rank> sizes{};
  std::array<std::size_t, Rank> strides{};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    sizes[axis] = layout.extents[axis];
    strides[axis] = layout.strides[axis];
  }
  using extents_type = dextents<std::size_t, Rank>;
  return mdspan<T, extents_type, layout_stride>(
      static_cast<T*>(layout.first),
      layout_stride::mapping<extents_type>(extents_type(sizes), strides));
}

/// `T`, or `const T` if the mat is const.
template <class Mat, class T>
using mat_element = std::conditional_t<std::is_const_v<std::remove_reference_t<Mat>>, const T, T>;

/// The sizes and type of the mat for an array. A list becomes one column, as OpenCV has it.
struct mat_shape {
  mat_shape(const dims& extents, int depth, mat_channels channels, std::string_view name);

  std::vector<int> sizes;
  std::size_t axes = 0;
  int type = 0;
};

/// `steps` are in pixels. Those of axes with one index do not matter.
cv::Mat wrap_in_mat(void* first, const dims& extents, const std::vector<std::ptrdiff_t>& steps,
                    int depth, mat_channels channels);

cv::Mat allocate_mat(const dims& extents, int depth, mat_channels channels);

}  // namespace detail

/// The pixels of a mat, or of a region of interest, as a strided mdspan that push() and pull()
/// take. It does not keep them alive. `Rank` is the mat's `dims`, or one more with the channels as
/// the last axis, or 1 for a single row or column.
///
/// Throws argument_error if `T` is not the mat's depth, and shape_error if `Rank` does not fit.
template <class T, std::size_t Rank = 2, class Mat>
  requires std::is_base_of_v<cv::Mat, std::remove_cvref_t<Mat>>
[[nodiscard]] auto mat_view(Mat&& mat) {
  return detail::view_mat<detail::mat_element<Mat, T>, Rank>(mat, std::nullopt);
}

/// As mat_view(), of one channel of an interleaved mat. Throws shape_error if there is no such one.
template <class T, std::size_t Rank = 2, class Mat>
  requires std::is_base_of_v<cv::Mat, std::remove_cvref_t<Mat>>
[[nodiscard]] auto mat_channel(Mat&& mat, int channel) {
  return detail::view_mat<detail::mat_element<Mat, T>, Rank>(mat, channel);
}

/// A mat over host pixels, with no copy. It does not keep them alive. Throws argument_error for
/// strides that a mat cannot have: gaps along the last axis, or axes reversed or out of order.
template <detail::lasting_host_data Host>
[[nodiscard]] cv::Mat as_mat(Host&& host, mat_channels channels = mat_channels::one) {
  const auto view = detail::as_view(host);
  using view_type = std::remove_const_t<decltype(view)>;
  static_assert(detail::is_strided_memory<view_type>,
                "clespan: a cv::Mat can only show plain memory with strides");
  static_assert(!std::is_const_v<typename view_type::element_type>,
                "clespan: a cv::Mat cannot show const pixels, since it lets anyone write them");
  const auto extents = detail::shape_of(view);
  std::vector<std::ptrdiff_t> steps;
  void* first = nullptr;
  if (extents.size() > 0) {
    first = view.data_handle() + static_cast<std::ptrdiff_t>(detail::offset_in(view, {}));
    for (std::size_t axis = 0; axis < view_type::rank(); ++axis) {
      steps.push_back(detail::step_along(view, axis));
    }
  }
  return detail::wrap_in_mat(first, detail::dims_of(extents), steps,
                             detail::mat_depth<typename view_type::value_type>(), channels);
}

/// Copies an array or view into a new mat, converted to `T` as pull() does if that is given.
template <class T = void, readable Src>
[[nodiscard]] cv::Mat pull_mat(const Src& src, mat_channels channels = mat_channels::one) {
  using value = detail::chosen_or<T, detail::pixel_of<Src>>;
  cv::Mat mat =
      detail::allocate_mat(detail::dims_of(src.shape()), detail::mat_depth<value>(), channels);
  pull<T>(src, mdspan<value, dextents<std::size_t, Src::rank()>>(reinterpret_cast<value*>(mat.data),
                                                                 src.shape().extents()));
  return mat;
}

}  // namespace clespan

#include <clespan/interop/impl/opencv.ipp>
