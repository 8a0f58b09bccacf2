#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/engines/components.hpp>
#include <clespan/engines/scan.hpp>
#include <clespan/frame/invoke.hpp>

namespace clespan::detail {

[[noreturn]] void fail_invalid_label(const operation& op);

/// Throws argument_error unless `type` holds the labels up to `highest`.
void require_label_fits(const operation& op, std::uint64_t highest, pixel_type type);

/// The ids that occur in a label image, and their ranks: 0 for the background, whether or not it
/// occurs, then 1 to count() in order of id. A vector "by rank" has count() + 1 entries. Time and
/// memory depend on the pixels and the objects, not on the highest id.
class label_index {
 public:
  /// `labels` are integers of any shape, and must not change while this is in use. It waits for the
  /// device once if the ids are dense. Throws argument_error for a negative or too large label.
  label_index(const operation& op, const array_ref& labels,
              std::string_view argument_name = "labels");

  /// Takes every id up to `highest` for an object, without looking at the plain buffer `labels`.
  label_index(const operation& op, const array_ref& labels, cl_uint highest);

  /// The labels, as a plain buffer.
  [[nodiscard]] const array_ref& labels() const { return labels_; }
  /// The number of objects.
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::uint32_t highest() const { return tree_.highest; }
  [[nodiscard]] bool has_background() const { return has_background_; }
  /// Whether the ids are 1 to count(), and so their own ranks.
  [[nodiscard]] bool is_sequential() const { return count_ == tree_.highest; }

  /// The ids by rank, as uint32.
  [[nodiscard]] array_ref ids() const;

  /// The numbers of pixels by rank, as uint64, with 0 for the background.
  [[nodiscard]] array_ref areas() const;

  /// Adds them to a vector of uint64, or of uint32 if that holds the number of pixels.
  void add_areas(const array_ref& counts) const;

  /// The raster index of each rank's first pixel, as int64; -1 for a background that is absent.
  [[nodiscard]] array_ref first_pixels() const;

  /// By rank, as uint32: 1 to n in the order of first_pixels(), and 0 for the background and for
  /// an object without pixels. The labels must have pixels.
  [[nodiscard]] array_ref numbers_by_first_pixel() const { return numbers_by(first_pixels()); }

  /// As above, given what first_pixels() would return for the objects.
  [[nodiscard]] array_ref numbers_by(const array_ref& firsts) const;

  /// By rank, as uint32: 1 for the objects with a pixel at either end of one of `axes`. An axis of
  /// extent 1 has no ends.
  [[nodiscard]] array_ref at_ends(std::span<const bool> axes) const;

  /// Sets those ones in a vector of uint32.
  void flag_ends(std::span<const bool> axes, const array_ref& flags) const;

  /// Gives each pixel of `dst`, which is any array of the labels' shape, its object's entry in
  /// `by_rank`: a vector, or an expression of index_term(). It is converted as store() does.
  void paint(const term& by_rank, const array_ref& dst) const;

  /// A plain uint32 image of the ranks, not to be written: it may be labels() itself.
  [[nodiscard]] array_ref ranks() const;

  /// A kernel's `own` arguments, and then those for RANK_PARAMETERS of label_rank.cl.
  [[nodiscard]] std::vector<argument> arguments(std::initializer_list<argument> own) const;

 private:
  /// As in label_rank.cl.
  struct id_tree {
    cl_uint roots = 0;
    cl_int shift = 0;
    cl_uint inner_bits = 0;
    cl_uint highest = 0;
  };

  [[nodiscard]] argument tree_argument() const { return argument::of_bytes(&tree_, sizeof(tree_)); }
  [[nodiscard]] std::uint64_t pixels() const { return labels_.size(); }
  [[nodiscard]] std::size_t packs_per_item() const { return op_->tuning().label_packs_per_item; }
  [[nodiscard]] std::size_t words_per_group() const { return op_->tuning().list_block; }
  [[nodiscard]] std::size_t lanes(std::size_t value_bytes) const {
    return 16 / (std::max)(labels_.pixel_bytes(), value_bytes);
  }
  [[nodiscard]] std::size_t pixels_per_group(std::size_t value_bytes) const {
    return op_->tuning().group * packs_per_item() * lanes(value_bytes);
  }
  [[nodiscard]] std::size_t groups(std::size_t value_bytes) const {
    return divide_up(labels_.size(), pixels_per_group(value_bytes));
  }

  /// Painting only moves bits, so values of one size share a program.
  [[nodiscard]] compiled_program& program(std::size_t value_bytes = 4,
                                          std::size_t area_words = 2) const;

  /// One pass over the labels for each level of the tree.
  void build(cl_uint roots, cl_int root_shift);

  /// The first `kept` words of `table`, and then zeros.
  [[nodiscard]] array_ref extended(const array_ref& table, std::size_t kept,
                                   std::size_t size) const;

  const operation* op_;
  array_ref labels_;
  array_ref bits_;
  array_ref bits_before_;
  id_tree tree_;
  dims level_ends_;  // in words, after a 0
  std::size_t count_ = 0;
  bool has_background_ = false;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/label_index.ipp>
#endif
