#pragma once

#include <cstdint>

#include <clespan/ops/threshold/otsu.hpp>

namespace clespan {

namespace detail {
double threshold_yen_value(call& call, const term& mask, otsu_binning binning);
void threshold_yen(call& call, const term& mask, otsu_binning binning);
}  // namespace detail

/// The threshold that threshold_yen() applies. For a flat image it is the image's value.
template <readable Src>
[[nodiscard]] double threshold_yen_value(const Src& src, const otsu_options& options = {}) {
  return detail::run_for_answer("threshold_yen_value", detail::threshold_yen_value, src,
                                detail::access::state(options.mask), options.binning);
}
CLESPAN_EXPLAIN_MISTAKES(threshold_yen_value);

/// As threshold_otsu(), for the split that maximises the criterion of Yen, Chang and Chang (1995).
CLESPAN_OPERATION(threshold_yen, (const Src& src), (const otsu_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_yen, src,
                  detail::access::state(options.mask), options.binning);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/yen.ipp>
#endif
