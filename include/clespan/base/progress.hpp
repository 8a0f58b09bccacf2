#pragma once

#include <atomic>
#include <functional>

#include <clespan/base/error.hpp>

namespace clespan {

/// Work was stopped through the `cancel` of its options.
class CLESPAN_SHARED cancelled : public error {
 public:
  using error::error;
};

/// Is told the share of an iterative operation that the device has done, which rises to 1.
using progress_callback = std::function<void(double done)>;

namespace detail {

/// Between the steps of an operation whose `options` have `progress` and `cancel`. If either is
/// set, waits for the stream first, since steps that are only queued are neither done nor
/// stoppable.
template <class Operation, class Options>
void report_progress(const Operation& op, const Options& options, double done) {
  if (!options.progress && options.cancel == nullptr) return;
  op.line().finish();
  if (options.progress) options.progress(done);
  if (options.cancel != nullptr && *options.cancel) fail<cancelled>({op.name(), ": cancelled"});
}

}  // namespace detail

}  // namespace clespan
