#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/binning.hpp>
#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/expr/typed_numbers.hpp>

namespace clespan::detail {

CLESPAN_DECL binning::binning(pixel_type type, const value_range& pixels, std::size_t bins)
    : type_(type),
      bins_(bins),
      base_(key_of(type, pixels.least)),
      top_(key_of(type, pixels.greatest)),
      span_(is_real(type) ? static_cast<wide>(pixels.greatest.real) - pixels.least.real
                          : static_cast<wide>(top_ - base_)) {}

CLESPAN_DECL binning::binning(pixel_type type, double least, double greatest, std::size_t bins)
    : type_(type),
      bins_(bins),
      base_(key_near(least, -1)),
      top_(key_near(greatest, 1)),
      first_(least - base()),
      span_(static_cast<wide>(greatest) - least) {}

CLESPAN_DECL double binning::centre(std::size_t bin) const {
  return static_cast<double>(base() + place(static_cast<wide>(bin)));
}

CLESPAN_DECL scalar binning::pixel_up_to_centre(std::size_t bin) const {
  const wide limit = place(static_cast<wide>(bin));
  return value_of_key(type_, is_real(type_) ? key_near(base() + limit, -1)
                                            : base_ + static_cast<std::uint64_t>(limit));
}

CLESPAN_DECL std::uint64_t binning::key_near(wide number, int side) const {
  if (!is_real(type_)) {
    const scalar whole = static_cast<double>(side > 0 ? std::ceil(number) : std::floor(number));
    return key_of_bits(type_,
                       std::clamp(whole.floor, lowest_whole(type_), highest_whole(type_)).low);
  }
  const double nearest =
      type_ == pixel_type::float32 ? static_cast<float>(number) : static_cast<double>(number);
  const std::uint64_t key = key_of_real(type_, nearest);
  // The two zeros are equal, and the key of -0 comes just before that of 0.
  const std::uint64_t least_equal = nearest == 0 ? key - 1 : key;
  if (side > 0) return nearest >= number ? least_equal : key + 1;
  return nearest <= number ? key : least_equal - 1;
}

CLESPAN_DECL binning::wide binning::base() const {
  const scalar value = value_of_key(type_, base_);
  if (is_real(type_)) return value.real;
  return value.real < 0 ? static_cast<wide>(value.as<std::int64_t>())
                        : static_cast<wide>(value.as<std::uint64_t>());
}

CLESPAN_DECL binning::wide binning::place(wide bin) const {
  return first_ + (bin * span_ / static_cast<wide>(bins_ - 1));
}

CLESPAN_DECL std::vector<std::uint64_t> binning::edges() const {
  const wide origin = base();
  const std::uint64_t room = (UINT64_MAX >> (64 - (8 * facts(type_).bytes))) - base_;
  std::vector<std::uint64_t> keys(bins_ - 1);
  for (std::size_t bin = 1; bin < bins_; ++bin) {
    const wide edge = place(static_cast<wide>(bin) - 0.5L);
    if (is_real(type_)) {
      keys[bin - 1] = span_ > 0 ? key_near(origin + edge, 1) : key_near(origin, -1) + 1;
      continue;
    }
    const wide steps = span_ > 0 ? std::ceil(edge) : std::floor(edge) + 1;
    if (steps > static_cast<wide>(room)) {
      keys.resize(bin - 1);
      break;
    }
    keys[bin - 1] = base_ + convert_pixel<std::uint64_t>(steps);
  }
  return keys;
}

CLESPAN_DECL array_ref binning::count(const operation& op, const array_ref& src) const {
  array_ref counts = op.zeros(pixel_type::uint64, bins_);
  if (src.size() == 0) return counts;
  // The kernel estimates a bin as the nearest integer to `(pixel - base) * scale + offset`. Outside
  // these scales, a distance or the scale could leave float's normal numbers.
  const wide scale = span_ > 0 ? static_cast<wide>(bins_ - 1) / span_ : 0;
  const wide offset = -first_ * scale;
  const wide sure_within = scale < 1e-30L || scale > 1e30L
                               ? 0
                               : 0.5L - ((static_cast<wide>(bins_) + std::abs(offset)) * 0x1p-21L);
  const kernel_tuning& tuning = op.tuning();
  const std::size_t copies =
      std::bit_floor((std::min)(tuning.histogram_words / bins_, tuning.histogram_copies));
  const array_ref keys = upload(op.line(), edges(), op.name());
  macros definitions;
  definitions.type("SRC", type_).set("LOCAL_BINS", tuning.histogram_words);
  definitions.set("VALUE_COPIES",
                  (std::min)(tuning.histogram_words / 256, tuning.histogram_copies));
  op.run(op.build({&kernels::keys_cl, &kernels::visit_cl, &kernels::histogram_cl}, definitions),
         "count_bins",
         counting_groups(src.size(), src.pixel_bytes() == 1 ? tuning.byte_histogram_groups
                                                            : tuning.filling_groups),
         {reads(src), std::uint64_t{src.size()}, reads(keys), static_cast<cl_int>(keys.size()),
          static_cast<cl_int>(bins_), exact_argument(type_, value_of_key(type_, base_)),
          exact_argument(type_, value_of_key(type_, top_)), static_cast<float>(scale),
          static_cast<float>(offset), static_cast<float>(sure_within), static_cast<cl_int>(copies),
          writes(counts)});
  return counts;
}

CLESPAN_DECL std::size_t checked_bins(std::int64_t bins) {
  if (bins < 1 || static_cast<std::uint64_t>(bins) > limit::histogram_bins) {
    fail<argument_error>(
        {"histogram: num_bins is ", bins, ", but must be from 1 to ", limit::histogram_bins});
  }
  return static_cast<std::size_t>(bins);
}

CLESPAN_DECL binning histogram_bins(pixel_type type, std::size_t bins,
                                    std::optional<double> minimum, std::optional<double> maximum,
                                    function_ref<value_range()> finite_range) {
  const value_range own = minimum && maximum ? value_range{0, 0} : finite_range();
  if (!minimum && !maximum) return {type, own, bins};
  const double least = minimum.value_or((std::min)(own.least.real, maximum.value_or(0)));
  const double greatest = maximum.value_or((std::max)(own.greatest.real, least));
  if (!std::isfinite(least) || !std::isfinite(greatest) || least > greatest) {
    fail<argument_error>({"histogram: minimum_intensity ", least, " and maximum_intensity ",
                          greatest, " must be finite and in order"});
  }
  return {type, least, greatest, bins};
}

}  // namespace clespan::detail
