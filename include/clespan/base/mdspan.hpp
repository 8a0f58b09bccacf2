#pragma once

#include <experimental/mdspan>

namespace clespan {

// The Kokkos reference implementation, in every language mode.
using std::experimental::default_accessor;
using std::experimental::dextents;
using std::experimental::dynamic_extent;
using std::experimental::extents;
using std::experimental::full_extent;
using std::experimental::full_extent_t;
using std::experimental::layout_left;
using std::experimental::layout_right;
using std::experimental::layout_stride;
using std::experimental::mdspan;
using std::experimental::strided_slice;
using std::experimental::submdspan;

}  // namespace clespan
