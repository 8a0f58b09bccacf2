clespan_add_test(csv)

if(NOT TARGET clespan::tiff)
  list(JOIN clespan_tiff_missing ", " missing)
  message(STATUS "clespan: the TIFF tests are left out; not found: ${missing}")
  return()
endif()
clespan_add_test(tiff_read clespan::tiff)
clespan_add_test(tiff_refusals clespan::tiff)
clespan_add_test(tiff_write clespan::tiff)
clespan_add_test(real_images clespan::tiff)
if(UNIX)
  clespan_add_test(regions clespan::tiff)
endif()

# libtiff must print nothing of its own. Its lines start with a function's name or the file's.
set_tests_properties(io/tiff_refusals PROPERTIES FAIL_REGULAR_EXPRESSION "(TIFF[A-Za-z]+|\\.tif): ")
