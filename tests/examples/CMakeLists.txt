if(TARGET count_objects)
  add_test(NAME examples/count_objects
           COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/count_objects.py"
                   $<TARGET_FILE:count_objects>)
  set_tests_properties(examples/count_objects PROPERTIES
                       DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)
endif()
