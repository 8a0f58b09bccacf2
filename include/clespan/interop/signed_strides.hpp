#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <clespan/base/mdspan.hpp>

namespace clespan {

/// An mdspan layout whose strides may also be zero or negative, which `layout_stride` forbids.
/// Offsets count from a pixel at or below the lowest address, so that none is negative.
struct layout_signed_stride {
  template <class Extents>
  class mapping {
   public:
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using size_type = typename Extents::size_type;
    using rank_type = typename Extents::rank_type;
    using layout_type = layout_signed_stride;
    using strides_type = std::array<std::ptrdiff_t, Extents::rank()>;

    constexpr mapping() = default;
    /// `origin` is the offset of the pixel whose indices are all 0.
    constexpr mapping(const Extents& sizes, const strides_type& strides, std::ptrdiff_t origin)
        : extents_(sizes), strides_(strides), origin_(origin) {}

    [[nodiscard]] constexpr const Extents& extents() const noexcept { return extents_; }
    /// The strides with their signs, which stride() loses if `index_type` is unsigned.
    [[nodiscard]] constexpr const strides_type& strides() const noexcept { return strides_; }
    [[nodiscard]] constexpr index_type stride(rank_type axis) const {
      return static_cast<index_type>(strides_[axis]);
    }

    template <class... Indices>
      requires(sizeof...(Indices) == Extents::rank())
    constexpr index_type operator()(Indices... indices) const noexcept {
      std::ptrdiff_t offset = origin_;
      [[maybe_unused]] rank_type axis = 0;
      ((offset += static_cast<std::ptrdiff_t>(indices) * strides_[axis++]), ...);
      return static_cast<index_type>(offset);
    }

    [[nodiscard]] constexpr index_type required_span_size() const noexcept {
      std::ptrdiff_t last = origin_;
      for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
        if (extents_.extent(axis) == 0) return 0;
        if (strides_[axis] > 0) last += reach(axis);
      }
      return static_cast<index_type>(last + 1);
    }

    /// True if each axis steps over all that the finer ones reach.
    [[nodiscard]] constexpr bool is_unique() const noexcept {
      for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
        std::ptrdiff_t covered = 0;
        for (rank_type finer = 0; finer != Extents::rank(); ++finer) {
          if (finer != axis && step(finer) <= step(axis)) covered += reach(finer);
        }
        if (extents_.extent(axis) > 1 && step(axis) <= covered) return false;
      }
      return true;
    }
    [[nodiscard]] constexpr bool is_exhaustive() const noexcept {
      index_type count = 1;
      for (rank_type axis = 0; axis != Extents::rank(); ++axis) count *= extents_.extent(axis);
      return is_unique() && count == required_span_size();
    }
    static constexpr bool is_strided() noexcept { return true; }
    static constexpr bool is_always_unique() noexcept { return false; }
    static constexpr bool is_always_exhaustive() noexcept { return false; }
    static constexpr bool is_always_strided() noexcept { return true; }

    friend constexpr bool operator==(const mapping&, const mapping&) = default;

    /// What submdspan() calls. It lets `layout_stride` do the slicing in unsigned arithmetic, which
    /// wraps to the right signed values.
    template <class... Slices>
    friend constexpr auto submdspan_mapping(const mapping& whole, Slices... slices) {
      using wide_extents = dextents<std::size_t, Extents::rank()>;
      std::array<std::size_t, Extents::rank()> wrapped{};
      for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
        wrapped[axis] = static_cast<std::size_t>(whole.strides_[axis]);
      }
      const auto sliced = submdspan_mapping(
          layout_stride::mapping<wide_extents>(wide_extents(whole.extents_), wrapped), slices...);
      using part_extents = typename decltype(sliced.mapping)::extents_type;
      std::array<std::ptrdiff_t, part_extents::rank()> strides{};
      for (std::size_t axis = 0; axis != part_extents::rank(); ++axis) {
        strides[axis] = static_cast<std::ptrdiff_t>(sliced.mapping.stride(axis));
      }
      return slice<part_extents>{{sliced.mapping.extents(), strides,
                                  whole.origin_ + static_cast<std::ptrdiff_t>(sliced.offset)}};
    }

   private:
    template <class Part>
    struct slice {
      layout_signed_stride::mapping<Part> mapping;
      std::size_t offset = 0;
    };

    [[nodiscard]] constexpr std::ptrdiff_t step(rank_type axis) const {
      return strides_[axis] < 0 ? -strides_[axis] : strides_[axis];
    }
    [[nodiscard]] constexpr std::ptrdiff_t reach(rank_type axis) const {
      return (static_cast<std::ptrdiff_t>(extents_.extent(axis)) - 1) * step(axis);
    }

    Extents extents_{};
    strides_type strides_{};
    std::ptrdiff_t origin_ = 0;
  };
};

}  // namespace clespan
