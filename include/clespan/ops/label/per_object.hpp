#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/ops/label/index.hpp>

// What the operations on whole objects share: an index of the labels, and the ways from a vector by
// rank to an image or to an array with an entry for each id.

namespace clespan::detail {

/// Fills an output of the labels' shape.
using object_step = function_ref<void(const operation&, const label_index&, const array_ref&)>;

CLESPAN_HOST_CONTROL inline void run_object_step(std::string_view name, const array_ref& labels,
                                                 object_step step, const array_ref& dst) {
  const operation op(name, dst);
  require_shape(name, "dst", dst.extents, labels.extents);
  step(op, label_index(op, labels), dst);
}

/// Runs a step into `dst`, or if there is none into a new array of `T`, which it returns.
template <class T, class Labels, class... Dst>
auto per_object(std::string_view name, const Labels& labels, object_step step, const Dst&... dst) {
  static_assert(sizeof...(Dst) <= 1, "clespan: too many arrays for this operation");
  require_labels<Labels>();
  if constexpr (sizeof...(Dst) == 0) {
    auto result = create_result<T>(name, labels);
    run_object_step(name, ref_of(labels), step, ref_of(result));
    return result;
  } else {
    (require_same_rank<Labels, Dst>(), ...);
    run_object_step(name, ref_of(labels), step, ref_of(dst)...);
  }
}

/// The output of an operation whose shape depends on the pixels: the user's, or a new one.
class sized_output {
 public:
  explicit sized_output(pixel_type type) : type_(type) {}
  explicit sized_output(const array_ref& dst) : type_(dst.type), given_(&dst) {}

  [[nodiscard]] pixel_type type() const { return type_; }
  /// The array on whose stream the operation runs.
  [[nodiscard]] const array_ref& anchor(const array_ref& input) const {
    return given_ != nullptr ? *given_ : input;
  }

  /// Throws shape_error if the user's has another shape.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref of_shape(const operation& op,
                                                        const dims& extents) const {
    if (given_ == nullptr) return op.temporary(type_, extents);
    require_shape(op.name(), "dst", given_->extents, extents);
    return *given_;
  }

 private:
  pixel_type type_;
  const array_ref* given_ = nullptr;
};

/// Calls `run` with `dst`, or if there is none returns its result as an array of `T` and `Rank`.
template <class T, std::size_t Rank, class... Dst>
auto with_sized_output(function_ref<array_ref(const sized_output&)> run, const Dst&... dst) {
  static_assert(sizeof...(Dst) <= 1, "clespan: too many arrays for this operation");
  static_assert(((rank_of<Dst> == Rank) && ...),
                "clespan: a vector has one axis, and a list of points two");
  if constexpr (sizeof...(Dst) == 0) {
    return access::make<device_array<T, Rank>>(run(sized_output(pixel_type_of<T>)));
  } else {
    run(sized_output(ref_of(dst)...));
  }
}

/// Sets `dst` to 0, but for the uint32 `numbers` at the raster indices `offsets`, which are int64.
/// Negative ones are skipped, and of several numbers on one pixel the greatest stays.
CLESPAN_HOST_CONTROL inline void place_numbers(const operation& op, const array_ref& offsets,
                                               const array_ref& numbers, const array_ref& dst) {
  if (dst.size() == 0) return;
  const std::size_t chunk = op.tuning().for_cpu ? 4096 : op.tuning().group;
  const auto fill = [&](const array_ref& out) {
    fill_with_zeros(op.line(), out);
    op.run(op.build({&kernels::place_numbers_cl}, macros().set("CHUNK", chunk)), "place_numbers",
           divide_up(offsets.size(), chunk),
           {reads(offsets), reads(numbers), std::uint64_t{offsets.size()}, writes(out)});
  };
  if (dst.type == pixel_type::uint32) {
    op.write(dst, {&offsets, &numbers}, fill);
    return;
  }
  const array_ref exact = op.temporary(pixel_type::uint32, dst.extents);
  fill(exact);
  store(op, exact, dst);
}

/// A new vector of `first`, `first` + 1 and so on.
CLESPAN_HOST_CONTROL inline array_ref counting(const operation& op, std::size_t first,
                                               std::size_t count) {
  array_ref numbers = op.temporary(pixel_type::uint32, {count});
  store(op, formula(numbers.type, "a + b", {index_term(), std::uint64_t{first}}), numbers);
  return numbers;
}

/// Spreads a vector or the rows of a matrix from ranks to the ids from `first_id` (0 or 1) on, with
/// `absent` for the ids that do not occur. Throws argument_error if the ids are too sparse for
/// that.
CLESPAN_HOST_CONTROL inline array_ref spread_by_id(const operation& op, const label_index& index,
                                                   const array_ref& by_rank, std::size_t first_id,
                                                   const scalar& absent,
                                                   const sized_output& output) {
  const std::size_t id_count = std::size_t{index.highest()} + 1;
  dims extents = by_rank.extents;
  extents[0] = id_count - first_id;
  if (index.highest() > (std::max)(index.labels().size(), std::size_t{1} << 24U)) {
    fail<argument_error>({op.name(), ": the ids of ", index.count(), " objects reach ",
                          index.highest(), ", so an entry for each id needs ",
                          dense_bytes(extents, facts(output.type()).bytes),
                          " bytes; relabel_sequential() them first"});
  }
  array_ref dst = output.of_shape(op, extents);
  const array_ref ranks = op.temporary(pixel_type::uint32, {id_count});
  place_numbers(op, stored(op, convert(index.ids(), pixel_type::int64)),
                counting(op, 0, index.count() + 1), ranks);
  const bool has_columns = extents.size() == 2;
  const term id = formula(pixel_type::int64, "a + b",
                          {coordinate_term(extents.size() - 1), std::uint64_t{first_id}});
  const term value = formula(by_rank.type, "(a == 0 ? b : c[a] != 0) ? d[c[a] * e + f] : g",
                             {id, index.has_background(), table_term(ranks), table_term(by_rank),
                              std::uint64_t{has_columns ? extents[1] : 1},
                              has_columns ? coordinate_term(0) : 0, convert(absent, by_rank.type)});
  store(op, value, dst, rounding::toward_zero);
  return dst;
}

}  // namespace clespan::detail
