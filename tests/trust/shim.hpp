#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

/// Stands between a test program and the OpenCL loader: the program defines the cl* functions, and
/// forwards them.
namespace shim {

/// How the driver departs from the truth. Each part is optional, and is called under one lock.
struct behaviour {
  /// The status for a call to fail with, or 0 to let it through. Releases never fail.
  std::function<int(std::string_view function)> fault{};
  /// Edits the answer of a clGet*Info function about `object`.
  std::function<void(const void* object, unsigned key, std::span<char> answer)> edit{};
  /// Goes ahead of the source of every program.
  std::string prelude{};
};

/// The driver behaves so for as long as this exists.
class scope {
 public:
  explicit scope(behaviour wanted);
  scope(const scope&) = delete;
  scope(scope&&) = delete;
  scope& operator=(const scope&) = delete;
  scope& operator=(scope&&) = delete;
  ~scope();
};

/// The references that the program holds to contexts, queues, memory, programs, kernels and events.
std::size_t live_handles();

/// From now on, any call of the driver ends the process with a failure.
void forbid_calls();

/// Whether a function goes through the shim.
bool covers(std::string_view function);

}  // namespace shim
