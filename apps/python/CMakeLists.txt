find_package(nanobind CONFIG REQUIRED)

# The build tree holds the whole package, so that PYTHONPATH=build/python imports it.
set(package "${PROJECT_BINARY_DIR}/python/halops")
foreach(file __init__.py _bits.py _convert.py _mapping.py py.typed)
  configure_file(halops/${file} "${package}/${file}" COPYONLY)
endforeach()

# Optimized for size, it would copy tensors and shapes slowly enough to show in a small call.
nanobind_add_module(_halops NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN halops
                    arrays.cpp calls.cpp help.cpp keywords.cpp module.cpp numpy_arrays.cpp preprocess.cpp settings.cpp)
target_link_libraries(_halops PRIVATE halops_unsealed halops_internal halops_quick_copies Halide::Runtime Python::NumPy)
# Keeps our copy of Halide's runtime apart from any other in the process.
target_link_options(_halops PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_halops PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")

nanobind_add_stub(halops_stub MODULE _halops OUTPUT "${package}/_halops.pyi" PYTHON_PATH "${package}"
                  DEPENDS _halops INCLUDE_PRIVATE)

if(SKBUILD)
  install(TARGETS _halops LIBRARY DESTINATION halops)
  install(FILES "${package}/_halops.pyi" DESTINATION halops)
endif()
