#pragma once

#include <array>
#include <string_view>
#include <vector>

#include <clespan/ops/measure/impl/labelled_objects.hpp>

namespace clespan::detail {

inline constexpr std::array<std::string_view, 13> haralick_names{"angular_second_moment",
                                                                 "contrast",
                                                                 "correlation",
                                                                 "variance",
                                                                 "inverse_difference_moment",
                                                                 "sum_average",
                                                                 "sum_variance",
                                                                 "sum_entropy",
                                                                 "entropy",
                                                                 "difference_variance",
                                                                 "difference_entropy",
                                                                 "information_1",
                                                                 "information_2"};

/// The features of one object after another, from a plain buffer in the labels' shape.
std::vector<float> measure_textures(const labelled_objects& objects, const array_ref& values,
                                    int levels, int distance, const std::array<double, 2>& range);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/texture.ipp>
#endif
