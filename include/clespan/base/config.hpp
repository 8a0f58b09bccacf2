#pragma once

// How the bodies under impl/ are built. By default each header ends by including its own, inline.
// CLESPAN_COMPILED leaves them out, for compiled.cpp to define once.
#if defined(CLESPAN_COMPILED) && !defined(CLESPAN_COMPILING_BODIES)
#define CLESPAN_WITH_BODIES 0
#else
#define CLESPAN_WITH_BODIES 1
#endif

// Starts the definition of a function under impl/, and the declaration of a virtual one: without
// `inline` there, g++ generates the whole class in every file that includes it.
#if defined(CLESPAN_COMPILED) || defined(CLESPAN_COMPILING_BODIES)
#define CLESPAN_DECL
#elif defined(__GNUC__)
// The bodies only steer the device, and optimising them for size keeps users' builds short.
#define CLESPAN_DECL __attribute__((cold)) inline
#else
#define CLESPAN_DECL inline
#endif

// One copy per process, even where shared libraries hide their symbols. All global state is in
// inline functions with this mark, so files that are built in either mode share one runtime.
#if defined(__GNUC__)
#define CLESPAN_SHARED __attribute__((visibility("default")))
#else
#define CLESPAN_SHARED
#endif

// Whether each launch of the library's own kernels is checked against the kernel's signature.
#ifndef CLESPAN_CHECK_KERNELS
#ifdef NDEBUG
#define CLESPAN_CHECK_KERNELS 0
#else
#define CLESPAN_CHECK_KERNELS 1
#endif
#endif
