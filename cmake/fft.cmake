# Defines clespan::fft, the target for <clespan/fft.hpp>, where VkFFT is found. An installed copy
# includes this file too. Debian's VkFFT has no CMake package.
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT VkFFT)

if(VKFFT_INCLUDE_DIR AND NOT TARGET clespan::fft)
  add_library(clespan::fft INTERFACE IMPORTED GLOBAL)
  target_include_directories(clespan::fft INTERFACE "${VKFFT_INCLUDE_DIR}")
  target_link_libraries(clespan::fft INTERFACE clespan::clespan)
endif()
if(TARGET clespan::fft)
  set(clespan_fft_FOUND TRUE)
endif()
