#pragma once

#include <optional>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// The options of match_template().
struct match_template_options {
  /// Gives a result in the shape of the image, at the pattern's pixel extent / 2.
  bool pad_input = false;
  /// With `pad_input`, the value beyond the edge. Without one, the edge repeats.
  std::optional<double> constant{};
};

namespace detail {
void match_template(call& call, const term& pattern, const match_template_options& options);
}  // namespace detail

/// Pearson's correlation of `pattern` with each window of `image` that has its shape, at the
/// window's first pixel. It is 0 where either is flat, and NaN where the window is not finite.
/// Throws shape_error if the pattern is empty or does not fit, and argument_error unless it is
/// finite.
CLESPAN_OPERATION(match_template, (const Src& image, const readable_or_frames auto& pattern),
                  (const match_template_options& options = {}), returns<real_for<Src>>,
                  detail::match_template, spatial(image), of_rank_of<Src>(pattern), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/registration/impl/match_template.ipp>
#endif
