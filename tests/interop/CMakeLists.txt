include("${PROJECT_SOURCE_DIR}/cmake/find_interop.cmake")

if(TARGET clespan_opencv)
  clespan_add_test(opencv clespan_opencv)
else()
  message(STATUS "OpenCV was not found, so its tests are left out")
endif()

if(TARGET dlpack::dlpack)
  clespan_add_test(dlpack dlpack::dlpack)
else()
  message(STATUS "DLPack was not found, so its tests are left out")
endif()

if(TARGET clespan_itk)
  clespan_add_test(itk clespan_itk)
else()
  message(STATUS "ITK was not found, so its tests are left out")
endif()
