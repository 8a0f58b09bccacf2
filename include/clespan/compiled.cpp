// The one source file of the compiled mode. Build it into your program or a library, and define
// CLESPAN_COMPILED for all other files.

#define CLESPAN_COMPILING_BODIES
#include <clespan/clespan.hpp>
