clespan_add_test(csv)

if(TARGET clespan::tiff)
  clespan_add_test(tiff_read clespan::io TIFF::TIFF)
  clespan_add_test(tiff_refusals clespan::io TIFF::TIFF)
  clespan_add_test(tiff_write clespan::io TIFF::TIFF ${CMAKE_DL_LIBS})
  clespan_add_test(real_images clespan::tiff)  # from the headers alone
  if(UNIX)
    clespan_add_test(regions clespan::io TIFF::TIFF)
  endif()
  # libtiff must print nothing of its own. Its lines start with a function's name or the file's.
  set_tests_properties(io/tiff_refusals PROPERTIES
                       FAIL_REGULAR_EXPRESSION "(TIFF[A-Za-z]+|\\.tif): ")
endif()

if(formats_complete)
  clespan_add_test(images clespan::io)
  set_tests_properties(io/images PROPERTIES LABELS threads)
  add_executable(image_tool image_tool.cpp)
  target_link_libraries(image_tool PRIVATE clespan_development clespan::io nlohmann_json::nlohmann_json)
  add_subdirectory(formats)
endif()
