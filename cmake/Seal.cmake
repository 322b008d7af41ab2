# Makes a library in which only the C API and the pipelines are visible.
#
# Halide's runtime is all weak symbols, which would merge with an app's own, handlers and all. So everything is
# linked into one object first, and its other symbols are made local.

# Appends the functions that these public headers declare to the list `symbols_list`.
function(halops_declared_functions symbols_list)
  foreach(header IN LISTS ARGN)
    set(path "${halops_SOURCE_DIR}/runtime_glue/include/halops/${header}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(READ "${path}" text)
    string(REGEX MATCHALL "halops_[a-z0-9_]+\\(" functions "${text}")
    list(TRANSFORM functions REPLACE "\\(" "")
    list(APPEND ${symbols_list} ${functions})
  endforeach()
  return(PROPAGATE ${symbols_list})
endfunction()

# halops_seal(<objects_list> NAME FROM <static libraries...> SYMBOLS <visible ones...>)
# Appends an object file with those symbols and all that they need.
function(halops_seal objects_list name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FROM;SYMBOLS")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/sealed/${name}")
  list(JOIN arg_SYMBOLS "\n" symbols)
  file(CONFIGURE OUTPUT "${stem}.symbols" CONTENT "${symbols}\n")
  list(JOIN arg_SYMBOLS "\n--undefined=" roots)
  file(CONFIGURE OUTPUT "${stem}.roots" CONTENT "--undefined=${roots}\n")
  list(TRANSFORM arg_FROM REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)

  # Without its section group, an inline function cannot be dropped in favour of the app's copy.
  add_custom_command(
    OUTPUT "${stem}.o"
    COMMAND "${CMAKE_LINKER}" --relocatable --gc-sections "@${stem}.roots" ${archives} -o "${stem}.o"
    COMMAND "${CMAKE_OBJCOPY}" --remove-section=.group --remove-section=.comment "--keep-global-symbols=${stem}.symbols" "${stem}.o"
    DEPENDS ${arg_FROM} "${stem}.symbols"
    COMMENT "Sealing ${name}"
    VERBATIM)
  set(${objects_list} ${${objects_list}} "${stem}.o" PARENT_SCOPE)
endfunction()

# halops_add_sealed_library(NAME <STATIC or SHARED> <sealed objects...>)
function(halops_add_sealed_library name linkage)
  add_library(${name} ${linkage} ${ARGN})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C VERSION ${HALOPS_VERSION} SOVERSION ${HALOPS_ABI})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${halops_SOURCE_DIR}/runtime_glue/include>")
  target_link_libraries(${name} PRIVATE ${HALOPS_SYSTEM_LIBRARIES})
  if(linkage STREQUAL "SHARED")
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

# Named outright, so that a project in C alone can link them.
set(libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(TRANSFORM libraries REPLACE "^.*/lib([^/]+)\\.(a|so)$" "\\1")
list(FILTER libraries INCLUDE REGEX "c\\+\\+")
set(HALOPS_SYSTEM_LIBRARIES ${libraries} m ${CMAKE_DL_LIBS} -pthread CACHE INTERNAL "")
set(HALOPS_VERSION ${PROJECT_VERSION} CACHE INTERNAL "")
set(HALOPS_ABI ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} CACHE INTERNAL "")
