#pragma once

// The formats are built into each file that includes their header, or with CLESPAN_IO_COMPILED
// once, by io/compiled.cpp. Only the few functions marked CLESPAN_IO_DECL lead to them.
#if defined(CLESPAN_IO_COMPILED) && !defined(CLESPAN_IO_COMPILING_BODIES)
#define CLESPAN_IO_WITH_BODIES 0
#else
#define CLESPAN_IO_WITH_BODIES 1
#endif

#if defined(CLESPAN_IO_COMPILED) || defined(CLESPAN_IO_COMPILING_BODIES)
#define CLESPAN_IO_DECL
#else
#define CLESPAN_IO_DECL inline
#endif
