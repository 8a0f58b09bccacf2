#pragma once

// Overloads that only a mistaken call can choose, so that the compiler can say what to do about it.

#include <type_traits>

#include <clespan/base/border.hpp>
#include <clespan/base/host_view.hpp>

namespace clespan::detail {

/// Takes any argument, and is a worse match for it than a parameter of its own type.
struct any_argument {
  template <class... Parts>
  any_argument(const Parts&... /*parts*/) {}
};

template <class>
inline constexpr bool never = false;

struct host_pixels_as_input {
  template <host_data Host>
  host_pixels_as_input(const Host& /*host*/) {
    static_assert(never<Host>,
                  "clespan: operations take arrays on the device; push() the host's pixels first");
  }
};

template <class... Arguments>
concept has_bare_border = (std::is_same_v<Arguments, border> || ...);

/// What such an overload returns, so that the message is not followed by others.
struct mistake {};

template <class... Arguments>
mistake explain_bare_border() {
  static_assert(!has_bare_border<Arguments...>,
                "clespan: a border goes among the options, as in {.border = border::reflect}");
  return {};
}

}  // namespace clespan::detail

/// Explains host pixels as the first input of the function `name`, and a border without braces.
#define CLESPAN_EXPLAIN_MISTAKES(name)                                                    \
  template <int = 0>                                                                      \
  detail::mistake name(detail::host_pixels_as_input, detail::any_argument = {},           \
                       detail::any_argument = {}, detail::any_argument = {},              \
                       detail::any_argument = {});                                        \
  template <readable Src, class A = detail::any_argument, class B = detail::any_argument, \
            class C = detail::any_argument, class D = detail::any_argument>               \
    requires detail::has_bare_border<A, B, C, D>                                          \
  auto name(const Src&, const A& = {}, const B& = {}, const C& = {}, const D& = {}) {     \
    return detail::explain_bare_border<A, B, C, D>();                                     \
  }                                                                                       \
  static_assert(true)
