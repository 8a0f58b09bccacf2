# Each script here tests formats against their readers and writers in Python, through image_tool.
# It is skipped where one of those is not installed.
if(NOT clespan_oracle_python)
  return()
endif()
file(GLOB scripts CONFIGURE_DEPENDS *.py)
list(FILTER scripts EXCLUDE REGEX /oracle.py$)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME io/${name} COMMAND "${clespan_oracle_python}" -B "${script}"
                                   $<TARGET_FILE:image_tool>)
  set_tests_properties(io/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "ModuleNotFoundError|^skipped: ")
  # The sanitizers watch the same readers in fuzz/readers and io/images.
  set_tests_properties(io/${name} PROPERTIES LABELS no_sanitizer)
endforeach()
