# Installs a package so that find_package(halops) and pkg-config find it, wherever its prefix is moved.

include(CMakePackageConfigHelpers)

function(halops_install_package name)
  include(GNUInstallDirs)
  set(staging "${CMAKE_CURRENT_BINARY_DIR}/halops-install/${name}")
  set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/halops")
  # Installing builds nothing, and under add_subdirectory nothing else may ask for the queries.
  add_custom_target(${name}_installables ALL)
  add_dependencies(${name}_installables ${name} halops_shapes)

  install(TARGETS ${name} halops_shapes EXPORT ${name} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY "${halops_SOURCE_DIR}/runtime_glue/include/halops" TYPE INCLUDE)
  # Not in CMAKE_INSTALL_DOCDIR, which has the name of whatever project adds this one.
  install(FILES "${halops_SOURCE_DIR}/LICENSE" "${halops_SOURCE_DIR}/NOTICE"
          DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/halops")
  get_target_property(headers ${name} HALOPS_PIPELINE_HEADERS)
  install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/halops/pipelines")

  set(include_dir "${CMAKE_INSTALL_INCLUDEDIR}")
  set(source_dir "${CMAKE_INSTALL_DATADIR}/halops")
  install(DIRECTORY "${halops_BINARY_DIR}/composition/include/" DESTINATION "${include_dir}")
  install(DIRECTORY "${halops_BINARY_DIR}/composition/sources/" DESTINATION "${source_dir}")

  install(EXPORT ${name} NAMESPACE halops:: FILE halopsTargets.cmake DESTINATION "${config_dir}")
  configure_package_config_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/halopsConfig.cmake.in"
                                "${staging}/halopsConfig.cmake" INSTALL_DESTINATION "${config_dir}"
                                PATH_VARS include_dir source_dir NO_SET_AND_CHECK_MACRO
                                NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  write_basic_package_version_file("${staging}/halopsConfigVersion.cmake" VERSION ${HALOPS_VERSION}
                                   COMPATIBILITY SameMinorVersion)
  install(FILES "${staging}/halopsConfig.cmake" "${staging}/halopsConfigVersion.cmake"
                "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SourceLibraries.cmake" DESTINATION "${config_dir}")

  file(RELATIVE_PATH includes_from_libdir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  list(TRANSFORM HALOPS_SYSTEM_LIBRARIES REPLACE "^[^-].*" "-l\\0" OUTPUT_VARIABLE system_libraries)
  list(JOIN system_libraries " " system_libraries)
  # An archive's libraries are always needed, with or without --static.
  get_target_property(type ${name} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    set(system_libraries)
  endif()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/halops.pc.in" "${staging}/halops.pc" @ONLY)
  install(FILES "${staging}/halops.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
