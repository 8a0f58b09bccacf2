#pragma once

#include <type_traits>

namespace clespan::detail {

template <class Signature>
class function_ref;

/// A borrowed callable, as std::function_ref is from C++26 on.
template <class Result, class... Arguments>
class function_ref<Result(Arguments...)> {
 public:
  template <class Callable>
    requires(!std::is_same_v<Callable, function_ref>)
  function_ref(const Callable& callable) noexcept : callable_(&callable), call_(call<Callable>) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  template <class Callable>
  static Result call(const void* erased, Arguments... arguments) {
    return (*static_cast<const Callable*>(erased))(arguments...);
  }

  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace clespan::detail
