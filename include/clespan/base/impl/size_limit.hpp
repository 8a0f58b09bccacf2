#pragma once

#include <csignal>

namespace clespan::detail {

/// While it lives, a write past the limit of `ulimit -f` fails in this thread like any other,
/// instead of ending the process and leaving its draft behind.
class size_limit_as_error {
 public:
  size_limit_as_error(const size_limit_as_error&) = delete;
  size_limit_as_error(size_limit_as_error&&) = delete;
  size_limit_as_error& operator=(const size_limit_as_error&) = delete;
  size_limit_as_error& operator=(size_limit_as_error&&) = delete;

#ifdef SIGXFSZ
  size_limit_as_error() noexcept {
    sigemptyset(&held_);
    sigaddset(&held_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }

  ~size_limit_as_error() {
    if (sigismember(&before_, SIGXFSZ) == 1) return;
    sigset_t pending{};
    int taken = 0;
    if (sigpending(&pending) == 0 && sigismember(&pending, SIGXFSZ) == 1) sigwait(&held_, &taken);
    pthread_sigmask(SIG_UNBLOCK, &held_, nullptr);
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
#else
  size_limit_as_error() noexcept {}  // not trivial, so that no compiler calls a guard unused
  ~size_limit_as_error() = default;
#endif
};

}  // namespace clespan::detail
