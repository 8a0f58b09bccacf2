#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>
#include <vector>

#include <clespan/base/mdspan.hpp>
#include <clespan/base/shape.hpp>

/// Layouts and accessors such as users write for themselves.
namespace host_views {

/// Any signed step along each axis, from any first element.
struct stepped {
  template <class Extents>
  struct mapping {
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using size_type = typename Extents::size_type;
    using rank_type = typename Extents::rank_type;
    using layout_type = stepped;

    Extents all;
    std::array<index_type, Extents::rank()> steps{};
    index_type first = 0;

    [[nodiscard]] const Extents& extents() const { return all; }
    template <class... Indices>
    index_type operator()(Indices... indices) const {
      index_type offset = first;
      std::size_t axis = 0;
      ((offset += static_cast<index_type>(indices) * steps[axis++]), ...);
      return offset;
    }
    static constexpr bool is_always_strided() { return true; }
    static constexpr bool is_unique() { return true; }  // as layout_stride says of any strides
  };
};

/// Two axes, with every second row running backwards.
struct serpentine {
  template <class Extents>
  struct mapping {
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using size_type = typename Extents::size_type;
    using rank_type = typename Extents::rank_type;
    using layout_type = serpentine;

    Extents all;

    [[nodiscard]] const Extents& extents() const { return all; }
    index_type operator()(index_type y, index_type x) const {
      return (y * all.extent(1)) + (y % 2 == 0 ? x : all.extent(1) - 1 - x);
    }
    static constexpr bool is_always_strided() { return false; }
    static constexpr bool is_unique() { return true; }
  };
};

/// Shows stored values negated, through a proxy, and counts its uses without a lock.
struct negating {
  struct reference {
    int* stored;
    operator int() const { return -*stored; }
    reference& operator=(int value) {
      *stored = -value;
      return *this;
    }
  };
  using element_type = int;
  using data_handle_type = int*;
  using offset_policy = negating;

  std::size_t* uses = nullptr;
  std::size_t broken_offset = static_cast<std::size_t>(-1);

  reference access(int* first, std::size_t offset) const {
    if (offset == broken_offset) throw std::range_error("this pixel is broken");
    ++*uses;
    return {first + offset};
  }
};

template <class T, std::size_t Rank>
using stepped_view = clespan::mdspan<T, clespan::dextents<std::ptrdiff_t, Rank>, stepped>;

template <class T, std::size_t Rank>
stepped_view<T, Rank> with_steps(std::vector<T>& memory, const clespan::shape<Rank>& extents,
                                 const std::array<std::ptrdiff_t, Rank>& steps,
                                 std::ptrdiff_t first = 0) {
  using view = stepped_view<T, Rank>;
  return view(memory.data(), typename view::mapping_type{
                                 typename view::extents_type(extents.extents()), steps, first});
}

inline auto negated(std::vector<int>& memory, const negating& accessor) {
  using extents = clespan::dextents<std::size_t, 1>;
  return clespan::mdspan<int, extents, clespan::layout_right, negating>(
      memory.data(), clespan::layout_right::mapping<extents>(extents(memory.size())), accessor);
}

/// The index of the pixel at `position` in row-major order.
template <std::size_t Rank>
std::array<std::size_t, Rank> unravel(std::size_t position, const clespan::shape<Rank>& extents) {
  std::array<std::size_t, Rank> index{};
  for (std::size_t axis = Rank; axis-- > 0; position /= extents[axis]) {
    index[axis] = position % extents[axis];
  }
  return index;
}

}  // namespace host_views
