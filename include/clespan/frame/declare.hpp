#pragma once

#include <clespan/frame/invoke.hpp>
#include <clespan/frame/mistakes.hpp>

/// Declares an operation in both its forms:
///
///     auto name(inputs..., parameters...);       // returns a new array
///     void name(inputs..., dst, parameters...);  // writes an array or view of any pixel type
///
/// `inputs` and `parameters` are parameter lists in brackets, and the first input has the type
/// `Src`. The rest are the arguments of run_operation(): `returns<T>` or `batched<T>`, the body,
/// and its arguments.
#define CLESPAN_OPERATION(name, inputs, parameters, ...)                          \
  CLESPAN_FORMS(name, (readable_or_frames Src), inputs, parameters, __VA_ARGS__); \
  CLESPAN_EXPLAIN_MISTAKES(name)

/// The two forms alone, with template parameters of your choice: for an operation that takes the
/// type of its result, or for a further overload.
#define CLESPAN_FORMS(name, types, inputs, parameters, ...)              \
  template <CLESPAN_LIST types>                                          \
  [[nodiscard]] auto name(CLESPAN_LIST inputs CLESPAN_THEN parameters) { \
    using namespace detail;                                              \
    return run_operation(#name, new_array(), __VA_ARGS__);               \
  }                                                                      \
  template <CLESPAN_LIST types, writable Dst>                            \
  void name(CLESPAN_LIST inputs, Dst&& dst CLESPAN_THEN parameters) {    \
    using namespace detail;                                              \
    run_operation(#name, dst, __VA_ARGS__);                              \
  }                                                                      \
  static_assert(true)

#define CLESPAN_LIST(...) __VA_ARGS__
#if defined(_MSVC_TRADITIONAL) && _MSVC_TRADITIONAL  // which drops a comma before nothing by itself
#define CLESPAN_THEN(...) , __VA_ARGS__
#else
#define CLESPAN_THEN(...) __VA_OPT__(, ) __VA_ARGS__
#endif
