#pragma once

#include <cstdint>
#include <vector>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/threshold/options.hpp>

namespace clespan {

namespace detail {
void threshold_by(call& call, threshold_method method, const term& mask);
double threshold_value_by(call& call, threshold_method method, const term& mask);
void threshold_multiotsu(call& call, int classes, const term& mask);
std::vector<double> threshold_multiotsu_values(call& call, int classes, const term& mask);
}  // namespace detail

/// 1 above the threshold of least cross entropy (Li and Tam, 1998), else 0. It suits dim objects
/// beside bright ones. A flat image gives all 0, and so does a NaN pixel.
CLESPAN_OPERATION(threshold_li, (const Src& src), (const threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_by, src, threshold_method::li,
                  access::state(options.mask));

/// Likewise above the foot of the histogram's peak (Zack, Rogers and Latt, 1977). It suits few
/// objects.
CLESPAN_OPERATION(threshold_triangle, (const Src& src), (const threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_by, src, threshold_method::triangle,
                  access::state(options.mask));

/// Likewise above the lowest threshold that is midway between the means of its two classes (Ridler
/// and Calvard, 1978).
CLESPAN_OPERATION(threshold_isodata, (const Src& src), (const threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_by, src, threshold_method::isodata,
                  access::state(options.mask));

/// The threshold of a method that is chosen when the program runs.
template <readable Src>
[[nodiscard]] double threshold_value(const Src& src, threshold_method method,
                                     const threshold_options& options = {}) {
  return detail::run_for_answer("threshold_value", detail::threshold_value_by, src, method,
                                detail::access::state(options.mask));
}

/// The threshold that threshold_li() applies. For a flat image it is the image's value.
template <readable Src>
[[nodiscard]] double threshold_li_value(const Src& src, const threshold_options& options = {}) {
  using namespace detail;
  return run_for_answer("threshold_li_value", threshold_value_by, src, threshold_method::li,
                        access::state(options.mask));
}

/// Likewise, that of threshold_triangle().
template <readable Src>
[[nodiscard]] double threshold_triangle_value(const Src& src,
                                              const threshold_options& options = {}) {
  using namespace detail;
  return run_for_answer("threshold_triangle_value", threshold_value_by, src,
                        threshold_method::triangle, access::state(options.mask));
}

/// Likewise, that of threshold_isodata().
template <readable Src>
[[nodiscard]] double threshold_isodata_value(const Src& src,
                                             const threshold_options& options = {}) {
  using namespace detail;
  return run_for_answer("threshold_isodata_value", threshold_value_by, src,
                        threshold_method::isodata, access::state(options.mask));
}

/// Each pixel's class, from 0: the number of threshold_multiotsu_values() below it.
CLESPAN_OPERATION(threshold_multiotsu, (const Src& src),
                  (whole<int> classes = 3, const threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_multiotsu, src, classes,
                  access::state(options.mask));

/// The rising thresholds between 2 to 16 classes that have the greatest variance between them.
/// Throws argument_error if the pixels fill fewer bins than there are classes.
template <readable Src>
[[nodiscard]] std::vector<double> threshold_multiotsu_values(
    const Src& src, whole<int> classes = 3, const threshold_options& options = {}) {
  return detail::run_for_answer("threshold_multiotsu_values", detail::threshold_multiotsu_values,
                                src, classes, detail::access::state(options.mask));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/histogram_methods.ipp>
#endif
