#pragma once

// Overloads that only a mistaken call can choose, so that the compiler can say what to do about it.
// They are templates that take every argument through a constructor, which is the worst match that
// there is: any other function of the name that can take the call wins, a user's own included.

#include <concepts>

#include <clespan/array/device_array.hpp>
#include <clespan/base/border.hpp>
#include <clespan/base/host_view.hpp>

namespace clespan::detail {

template <auto, class>
inline constexpr bool never = false;

// A default argument of one of these types makes the message the first that the compiler gives. In
// the body of a function, it would come after all the errors that follow from the mistake.

template <int Place, class Host>
struct explain_host_pixels {
  static_assert(never<Place, Host>,
                "clespan: operations take arrays on the device; push() the host's pixels first, "
                "and pull() the result");
};

template <int Place, class Border>
struct explain_bare_border {
  static_assert(never<Place, Border>,
                "clespan: a border goes among the options, as in {.border = border::reflect}");
};

struct any_argument {
  template <class... Parts>
  any_argument(const Parts&... /*parts*/) {}
};

struct any_device_array {
  template <readable Array>
  any_device_array(const Array& /*array*/) {}
};

/// What cannot be right as the argument at `Place`, which counts from 1.
template <int Place>
struct wrong_argument {
  template <host_data Host>
    requires(Place == 1 || (Place == 2 && !is_shapeless<Host>))
  wrong_argument(const Host& /*host*/, const explain_host_pixels<Place, Host>& /*why*/ = {}) {}

  template <std::same_as<border> Border>
    requires(Place > 1)
  wrong_argument(Border /*bare*/, const explain_bare_border<Place, Border>& /*why*/ = {}) {}
};

/// What such an overload returns.
struct mistake {};

}  // namespace clespan::detail

/// Explains host pixels given to the function `name`, and a border without braces.
#define CLESPAN_EXPLAIN_MISTAKES(name)                                                             \
  template <int = 0>                                                                               \
  detail::mistake name(detail::wrong_argument<1>, detail::any_argument = {},                       \
                       detail::any_argument = {}, detail::any_argument = {},                       \
                       detail::any_argument = {});                                                 \
  template <int = 0>                                                                               \
  detail::mistake name(detail::any_device_array, detail::wrong_argument<2>,                        \
                       detail::any_argument = {}, detail::any_argument = {},                       \
                       detail::any_argument = {});                                                 \
  template <int = 0>                                                                               \
  detail::mistake name(detail::any_device_array, detail::any_argument, detail::wrong_argument<3>); \
  template <int = 0>                                                                               \
  detail::mistake name(detail::any_device_array, detail::any_argument, detail::any_argument,       \
                       detail::wrong_argument<4>);                                                 \
  template <int = 0>                                                                               \
  detail::mistake name(detail::any_device_array, detail::any_argument, detail::any_argument,       \
                       detail::any_argument, detail::wrong_argument<5>)
