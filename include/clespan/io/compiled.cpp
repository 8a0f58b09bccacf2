// The one source file of clespan::io. Build it with a CLESPAN_IO_* macro for each format that you
// have the libraries of, and define CLESPAN_IO_COMPILED for all other files.

#define CLESPAN_IO_COMPILING_BODIES
#include <clespan/io/image.hpp>
#include <clespan/io/tiff.hpp>
