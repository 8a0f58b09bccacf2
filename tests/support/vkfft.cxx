// The one file of the tests that compiles VkFFT. Its extension keeps clang-tidy away from it.
#define CLESPAN_FFT_IMPLEMENTATION
#include <clespan/fft.hpp>
