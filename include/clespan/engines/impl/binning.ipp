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

CLESPAN_DECL double unit_between(double least, double greatest) {
  const double size = (std::max)(std::abs(least), std::abs(greatest));
  if (size > 1e280) return 0x1p64;
  return size > 0 && size < 1e-200 ? 0x1p-200 : 1;
}

CLESPAN_DECL binning::binning(pixel_type type, const value_range& pixels, std::size_t bins)
    : type_(type),
      bins_(bins),
      unit_(unit_between(pixels.least.real, pixels.greatest.real)),
      base_(key_of(type, pixels.least)),
      top_(key_of(type, pixels.greatest)),
      first_(place_of_key(base_)),
      span_(place_of_key(top_) - first_) {}

CLESPAN_DECL binning::binning(pixel_type type, double least, double greatest, std::size_t bins)
    : type_(type),
      bins_(bins),
      unit_(unit_between(least, greatest)),
      base_(key_near({least / unit_}, -1)),
      top_(key_near({greatest / unit_}, 1)),
      first_{least / unit_},
      span_(wide_real{greatest / unit_} - first_) {}

CLESPAN_DECL double binning::centre(std::size_t bin) const {
  return place_of_bin(static_cast<double>(bin)).high * unit_;
}

CLESPAN_DECL scalar binning::pixel_up_to_centre(std::size_t bin) const {
  return value_of_key(type_, key_near(place_of_bin(static_cast<double>(bin)), -1));
}

CLESPAN_DECL std::uint64_t binning::key_near(const wide_real& place, int side) const {
  const wide_real number = place * unit_;
  if (!is_real(type_)) {
    const wide_real key =
        (side > 0 ? number.ceil() : number.floor()) - wide_real{value_of_key(type_, 0).real};
    return std::clamp(key, {}, wide_real::of_whole(last_key())).as_whole();
  }
  const double nearest =
      type_ == pixel_type::float32 ? static_cast<float>(number.high) : number.high;
  const std::uint64_t key = key_of_real(type_, nearest);
  // The two zeros are equal, and the key of -0 comes just before that of 0.
  const std::uint64_t least_equal = nearest == 0 ? key - 1 : key;
  const wide_real found{nearest / unit_};
  if (side > 0) return found >= place ? least_equal : key + 1;
  return found <= place ? key : least_equal - 1;
}

CLESPAN_DECL wide_real binning::place_of_key(std::uint64_t key) const {
  if (is_real(type_)) return {value_of_key(type_, key).real / unit_};
  return (wide_real::of_whole(key) + wide_real{value_of_key(type_, 0).real}) * (1 / unit_);
}

CLESPAN_DECL wide_real binning::place_of_bin(double bin) const {
  return first_ + (span_ * bin / static_cast<double>(bins_ - 1));
}

CLESPAN_DECL std::vector<std::uint64_t> binning::edges() const {
  std::vector<std::uint64_t> keys;
  keys.reserve(bins_ - 1);
  const bool is_flat = span_.high == 0;
  const wide_real highest = is_real(type_) ? wide_real{HUGE_VAL} : place_of_key(last_key());
  for (std::size_t bin = 1; bin < bins_; ++bin) {
    const wide_real edge = place_of_bin(static_cast<double>(bin) - 0.5);
    if (is_flat ? edge >= highest : edge > highest) break;
    const bool is_below_all = !is_real(type_) && edge < place_of_key(0);
    keys.push_back(is_flat && !is_below_all ? key_near(edge, -1) + 1 : key_near(edge, 1));
  }
  return keys;
}

CLESPAN_DECL array_ref binning::count(const operation& op, const array_ref& src) const {
  array_ref counts = op.zeros(pixel_type::uint64, bins_);
  if (src.size() == 0) return counts;
  // The kernel estimates a bin as the nearest integer to `(pixel - base) * scale + offset`. Outside
  // these scales, a distance or the scale could leave float's normal numbers.
  const double per_unit = span_.high > 0 ? static_cast<double>(bins_ - 1) / span_.high : 0;
  const double scale = per_unit / unit_;
  const double offset = (place_of_key(base_) - first_).high * per_unit;
  const double sure_within =
      scale < 1e-30 || scale > 1e30
          ? 0
          : 0.5 - ((static_cast<double>(bins_) + std::abs(offset)) * 0x1p-21);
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
