#pragma once

#include <stdexcept>
#include <string>

#include <clespan/base/config.hpp>
#include <clespan/base/text.hpp>

namespace clespan {

/// The base of everything that clespan throws.
class CLESPAN_SHARED error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument has a value that the operation cannot take.
class CLESPAN_SHARED argument_error : public error {
 public:
  using error::error;
};

/// Extents do not match, lie out of range or are too large to count.
class CLESPAN_SHARED shape_error : public argument_error {
 public:
  using argument_error::argument_error;
};

/// The device, or its budget, has no room.
class CLESPAN_SHARED out_of_memory : public error {
 public:
  using error::error;
};

/// The device lacks a feature, such as double precision or an image format.
class CLESPAN_SHARED unsupported_error : public error {
 public:
  using error::error;
};

/// A kernel did not compile. The message ends with the compiler's log.
class CLESPAN_SHARED build_error : public error {
 public:
  using error::error;
};

/// A file could not be read or written.
class CLESPAN_SHARED io_error : public error {
 public:
  using error::error;
};

/// No device matches, or the driver reported a failure.
class CLESPAN_SHARED device_error : public error {
 public:
  explicit device_error(const std::string& message, int status = 0)
      : error(message), status_(status) {}

  /// The OpenCL status code, or 0 if no driver call failed.
  [[nodiscard]] int status() const noexcept { return status_; }

 private:
  int status_;
};

namespace detail {

template <class Error>
[[noreturn]] void fail(text_pieces message) {
  throw Error(text(message));
}

}  // namespace detail
}  // namespace clespan
