# Defines clespan::compiled. The user's own build makes it, with that build's compiler and flags, and
# only if something links it. An installed copy includes this file too.
function(clespan_add_compiled include_dir)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(TARGET clespan::compiled OR NOT CXX IN_LIST languages)
    return()
  endif()
  add_library(clespan_compiled STATIC EXCLUDE_FROM_ALL "${include_dir}/clespan/compiled.cpp")
  add_library(clespan::compiled ALIAS clespan_compiled)
  target_link_libraries(clespan_compiled PUBLIC clespan::clespan)
  target_compile_definitions(clespan_compiled PUBLIC CLESPAN_COMPILED)
  set_target_properties(clespan_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()
