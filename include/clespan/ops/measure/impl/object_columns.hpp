#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/base/table.hpp>
#include <clespan/ops/measure/impl/object_source.hpp>
#include <clespan/ops/measure/property.hpp>

namespace clespan::detail {

/// What `make` gives, which is only called the first time.
template <class T, class Make>
const T& made_once(std::optional<T>& kept, const Make& make) {
  if (!kept) kept.emplace(make());
  return *kept;
}

inline bool is_among(property which, std::span<const property> some) {
  return std::find(some.begin(), some.end(), which) != some.end();
}

/// Adds columns with a row for each object to a table.
struct object_columns {
  const object_source& objects;
  table& out;
  std::string ending{};  // of each name

  void add(std::string_view name, function_ref<double(std::size_t)> of_object) const {
    object_values values(objects.count());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = of_object(i);
    add_all(name, std::move(values));
  }

  void add_all(std::string_view name, object_values values) const {
    out.add(text({name, ending}), std::move(values));
  }

  /// A column for each axis of the labels. `of_object` takes the axis of a row of three.
  void add_for_axes(std::string_view name,
                    function_ref<double(std::size_t, std::size_t)> of_object) const {
    for (std::size_t axis = 3 - objects.pixel.rank; axis < 3; ++axis) {
      add(text({name, axis_name(axis)}), [&](std::size_t i) { return of_object(i, axis); });
    }
  }

  static std::string_view axis_name(std::size_t axis) {
    return std::string_view("zyx").substr(axis, 1);
  }
};

}  // namespace clespan::detail
