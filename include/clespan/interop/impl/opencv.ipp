#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include <clespan/interop/opencv.hpp>

namespace clespan::detail {

inline mat_layout::mat_layout(const cv::Mat& mat, int depth, std::size_t rank,
                              std::optional<int> channel) {
  const std::string_view name = channel ? "mat_channel" : "mat_view";
  if (mat.dims == 0) {
    fail<argument_error>({name, ": the mat holds no image, as after a failed cv::imread"});
  }
  if (mat.depth() != depth) {
    fail<argument_error>({name, ": the mat's depth is ", cv::depthToString(mat.depth()), ", but ",
                          cv::depthToString(depth), " was asked for"});
  }
  if (channel && (*channel < 0 || *channel >= mat.channels())) {
    fail<shape_error>({name, ": a mat of ", mat.channels(), " channels has no channel ", *channel});
  }
  for (int axis = 0; axis < mat.dims; ++axis) {
    extents.push_back(static_cast<std::size_t>(mat.size[axis]));
    strides.push_back(mat.step[axis] / mat.elemSize1());
  }
  const dims whole = extents;
  if (!channel && (mat.channels() > 1 || rank == whole.size() + 1)) {
    extents.push_back(static_cast<std::size_t>(mat.channels()));
    strides.push_back(1);
  } else if (rank == 1 && mat.dims == 2 && (mat.rows == 1 || mat.cols == 1)) {
    // OpenCV keeps a list as one row or one column.
    const std::size_t axis = mat.rows == 1 ? 1 : 0;
    extents = dims{extents[axis]};
    strides = dims{strides[axis]};
  }
  if (extents.size() != rank) {
    fail<shape_error>({name, ": a mat of shape ", whole, " and type ", cv::typeToString(mat.type()),
                       " has rank ", extents.size(), ", not ", rank,
                       extents.size() > whole.size() ? "; mat_channel() shows one channel" : ""});
  }
  if (mat.data != nullptr) {
    first = mat.data + (static_cast<std::size_t>(channel.value_or(0)) * mat.elemSize1());
  }
}

inline mat_shape::mat_shape(const dims& extents, int depth, mat_channels channels,
                            std::string_view name) {
  constexpr std::size_t most_axes = 32;  // CV_MAX_DIM, which only the C headers have
  const bool interleaved = channels == mat_channels::last_axis;
  const std::size_t count = interleaved ? extents.back() : 1;
  axes = extents.size() - (interleaved ? 1 : 0);
  bool fits = count >= 1 && count <= CV_CN_MAX && axes >= 1 && axes <= most_axes;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    fits = fits && extents[axis] <= INT_MAX;
    sizes.push_back(static_cast<int>(extents[axis]));
  }
  if (!fits) {
    fail<shape_error>({name, ": shape ", extents, " does not fit a cv::Mat, which has 1 to ",
                       most_axes, " axes of up to ", INT_MAX, " pixels, and 1 to ", CV_CN_MAX,
                       " channels"});
  }
  if (axes == 1) sizes.push_back(1);
  type = CV_MAKETYPE(depth, static_cast<int>(count));
}

inline cv::Mat wrap_in_mat(void* first, const dims& extents,
                           const std::vector<std::ptrdiff_t>& steps, int depth,
                           mat_channels channels) {
  const mat_shape shape(extents, depth, channels, "as_mat");
  if (first == nullptr) return cv::Mat(shape.sizes, shape.type);
  // A mat's last axis and its channels have no gaps. The rows of a list may.
  const std::size_t first_dense_axis = shape.sizes.size() - 1;
  dims byte_steps(extents.size());
  std::ptrdiff_t least = 1;
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    const std::ptrdiff_t step = extents[axis] == 1 ? least : steps[axis];
    if (step < least || (axis >= first_dense_axis && step != least)) {
      fail<argument_error>({"as_mat: axis ", axis, " of the view has stride ", step,
                            ", but a cv::Mat needs ", axis >= first_dense_axis ? "" : "at least ",
                            least, "; copy the pixels first"});
    }
    byte_steps[axis] = static_cast<std::size_t>(step) * CV_ELEM_SIZE1(depth);
    least = step * static_cast<std::ptrdiff_t>(extents[axis]);
  }
  return cv::Mat(shape.sizes, shape.type, first, byte_steps.data());
}

inline cv::Mat allocate_mat(const dims& extents, int depth, mat_channels channels) {
  const mat_shape shape(extents, depth, channels, "pull_mat");
  try {
    return cv::Mat(shape.sizes, shape.type);
  } catch (const cv::Exception& failure) {
    fail<out_of_memory>({"pull_mat: no mat of shape ", extents, " could be made: ", failure.err});
  }
}

}  // namespace clespan::detail
