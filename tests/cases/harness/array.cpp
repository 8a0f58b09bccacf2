#include "array.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace cases {
namespace {

/// Calls `visit` with an empty view of that format.
template <class Visit>
auto with_format(const format& form, const Visit& visit) {
  return with_type(form.type, [&]<class T>(T) {
    if (form.rank == 1) return visit(cle::device_view<T, 1>());
    if (form.rank == 2) return visit(cle::device_view<T, 2>());
    return visit(cle::device_view<T, 3>());
  });
}

}  // namespace

double format::stored(double value, bool truncates) const {
  return with_type(type, [&]<class T>(T) -> double {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(value);
    } else {
      const double whole = truncates ? std::trunc(value) : std::nearbyint(value);
      if (std::isnan(whole) || whole == 0) return 0;  // and never -0
      return std::clamp(whole, static_cast<double>(std::numeric_limits<T>::min()),
                        static_cast<double>(std::numeric_limits<T>::max()));
    }
  });
}

array::array(image host)
    : extents_(host.extents), held_(std::make_shared<image>(std::move(host))) {}

array::array(const image& pixels, format as) {
  const array flat = with_type(as.type, [&]<class T>(T) {
    const std::vector<T> converted(pixels.pixels.begin(), pixels.pixels.end());
    return array(cle::push(converted).view());
  });
  *this = flat.part(0, pixels.extents, as.rank);
}

void array::require(format expected) const {
  if (expected.type != format_.type || expected.rank != format_.rank) {
    throw std::logic_error("an array of another type or rank was expected");
  }
}

image array::pulled() const {
  if (format_.rank == 0) return *static_cast<const image*>(held_.get());
  return with_format(format_, [&]<class T, std::size_t Rank>(const cle::device_view<T, Rank>&) {
    std::vector<T> host(as<T, Rank>().size());
    cle::pull(as<T, Rank>(), host);
    return image(extents_, numbers(host.begin(), host.end()));
  });
}

array array::region(const point& origin, const point& size) const {
  return with_format(format_, [&]<class T, std::size_t Rank>(const cle::device_view<T, Rank>&) {
    return array(as<T, Rank>().region(shape_of<Rank>(origin), shape_of<Rank>(size)));
  });
}

array array::part(std::ptrdiff_t first, const point& size, std::size_t rank) const {
  const array run = region({0, 0, first}, {1, 1, size[0] * size[1] * size[2]});
  return with_format({format_.type, rank},
                     [&]<class T, std::size_t Rank>(const cle::device_view<T, Rank>&) {
                       return array(run.as<T, 1>().reshape(shape_of<Rank>(size)));
                     });
}

}  // namespace cases
