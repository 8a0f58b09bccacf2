# The optional packages behind <clespan/interop/>, for clespan's own tests and examples.
find_package(dlpack CONFIG QUIET)

# Debian's libopencv-core-dev has no CMake package; only the whole of libopencv-dev does.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE_LIBRARY)
  add_library(clespan_opencv INTERFACE IMPORTED)
  target_include_directories(clespan_opencv INTERFACE "${OPENCV_INCLUDE_DIR}")
  target_link_libraries(clespan_opencv INTERFACE "${OPENCV_CORE_LIBRARY}")
endif()

# ITK's own package file asks for a C compiler and for the packages of all its modules.
find_path(ITK_INCLUDE_DIR itkImage.h PATH_SUFFIXES ITK-5.4 ITK-5.3 ITK-5.2)
if(ITK_INCLUDE_DIR MATCHES "ITK(-[0-9.]+)$")
  add_library(clespan_itk INTERFACE IMPORTED)
  target_include_directories(clespan_itk INTERFACE "${ITK_INCLUDE_DIR}")
  foreach(name ITKCommon itkvnl_algo itkvnl)
    target_link_libraries(clespan_itk INTERFACE ${name}${CMAKE_MATCH_1})
  endforeach()
  if(CMAKE_MATCH_1 STREQUAL "-5.2")  # Debian's lists only GCC's features, and refuses Clang
    target_compile_definitions(clespan_itk INTERFACE ITK_COMPILER_DETECTION_H ITK_NOEXCEPT=noexcept)
  endif()
endif()
