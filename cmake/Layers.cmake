# The layers of runtime_glue/ depend one way. Each has an include folder with only itself in it, so a file that
# includes a layer above its own does not compile.

# halops_layer(NAME <its folder> <the layers that it may use...>)
function(halops_layer name folder)
  set(root "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${root}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${root}/${name}" SYMBOLIC)
  add_library(halops_layer_${name} INTERFACE)
  target_include_directories(halops_layer_${name} INTERFACE "${root}" "${PROJECT_SOURCE_DIR}/runtime_glue/include")
  target_compile_options(halops_layer_${name} INTERFACE -Wall -Wextra)
  list(TRANSFORM ARGN PREPEND halops_layer_)
  target_link_libraries(halops_layer_${name} INTERFACE ${ARGN})
endfunction()

halops_layer(base runtime_glue/base)
halops_layer(tables runtime_glue/tables)
halops_layer(contracts runtime_glue/contracts base tables)
halops_layer(execution runtime_glue/execution contracts)
halops_layer(operators runtime_glue/operators execution)
halops_layer(api runtime_glue/api operators)

halops_layer(algorithms generators/algorithms base tables)
halops_layer(schedules schedules algorithms contracts)
halops_layer(kernels generators/kernels schedules)

# What the apps and the tests compile with.
add_library(halops_internal INTERFACE)
target_link_libraries(halops_internal INTERFACE halops_layer_api)
