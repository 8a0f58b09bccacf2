#pragma once

#if defined(__GNUC__)
// One copy per process, even where shared libraries hide their symbols.
#define CLESPAN_SHARED __attribute__((visibility("default")))
// Host code that only steers the device. Optimising it for size keeps users' builds short.
#define CLESPAN_HOST_CONTROL __attribute__((cold, noinline))
// A small function with many callers, which would each compile it again.
#define CLESPAN_OUT_OF_LINE __attribute__((noinline))
#else
#define CLESPAN_SHARED
#define CLESPAN_HOST_CONTROL
#define CLESPAN_OUT_OF_LINE
#endif
