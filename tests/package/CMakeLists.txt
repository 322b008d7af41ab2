# scripts/test-package builds the projects in the folders here. This tests fixed pipelines, at least one for each operator.

set(fixed_calls
  "thumbnail resize uint8:1080,1920,3 layout=HWC sizes=224,224 like=pillow"
  "crop resize float32:2,20,30 layout=CHW sizes=9,40 mode=nearest coordinates=tf_crop_and_resize roi=-0.2,0,1,1.3"
  "warp grid_sample float32:2,3,20,30 float32:2,9,40,2 padding_mode=border"
  "grid affine_grid float32:2,2,3 sizes=9,40"
  "turn affine_sample float16:2,3,20,30 float32:2,2,3 sizes=9,40 fill=2"
  "grow dilation2d float32:2,3,20,40 float32:3,3,3 padding=SAME"
  "shrink erosion2d uint8:40,100 bool:2,3:010111"
  "frame pad int16:3,20,30 int16:1 pads=0,1,20,0,2,3"
  "spread depth_to_space uint8:1,20,30,12 layout=NHWC block_size=2 mode=CRD"
  "pack space_to_depth float32:1,3,20,80 block_size=2"
  "camera preprocess uint8:54,100,3 format=bgr sizes=40,40 fit=letterbox mean=0.4,0.5,0.6"
  "sensor preprocess uint8:60,64 format=nv12 boxes=3,1,60,38 sizes=16,32 like=pillow out_dtype=uint8 out_layout=NHWC"
  "stereo preprocess uint8:9,21 uint8:5,11,2 uint8:20,40 uint8:10,20,2 format=nv12_planes sizes=8,32 mode=nearest")
halops_add_package(fixed_package TARGETS host FIXED ${fixed_calls})

# The calls are listed once: the test parses the same text.
set(rows)
foreach(call IN LISTS fixed_calls)
  string(REGEX REPLACE "^([a-z]+) (.*)" "HALOPS_FIXED(halops_\\1_argv, \"\\2\")\n" row "${call}")
  string(APPEND rows "${row}")
endforeach()
file(CONFIGURE OUTPUT fixed_calls.inc CONTENT "${rows}")

add_executable(fixed_test fixed_test.cpp)
target_include_directories(fixed_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(fixed_test PRIVATE halops_test_cases halops_test_support fixed_package)
add_test(NAME fixed_pipelines COMMAND fixed_test)

# The test support parses attributes with the descriptors' tables, which a sealed library hides. The linker drops the
# rest of each descriptor, and with it the need for the queries.
target_sources(fixed_test PRIVATE "$<FILTER:$<TARGET_OBJECTS:halops_queries>,INCLUDE,/descriptor[.]cpp>")
target_link_options(fixed_test PRIVATE LINKER:--gc-sections)

add_test(NAME fixer_asks_for_a_layout COMMAND halops_fixer refused ${HALOPS_BASELINE} resize uint8:1,48,64,3 sizes=24,32)
set_tests_properties(fixer_asks_for_a_layout PROPERTIES PASS_REGULAR_EXPRESSION "expected layout NHWC")

# The kernels of the smallest packages: one operator and one type, without extras.
get_property(operators GLOBAL PROPERTY HALOPS_OPERATORS)
set(rows)
foreach(operator IN LISTS operators)
  foreach(type uint8 int16 float16 float32 float64)
    halops_needed_kernels(names "GENERAL;TUNED;NARROW;MOVE;SHUFFLE" ${operator} ${type} FALSE)
    list(JOIN names " " names)
    string(TOUPPER ${type} type)
    string(APPEND rows "{\"${operator}\", HALOPS_${type}, \"${names}\"},\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT small_packages.inc CONTENT "${rows}")

add_executable(contents_test contents_test.cpp)
target_include_directories(contents_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(contents_test PRIVATE halops_test_cases halops_test_support halops_unsealed)
target_link_options(contents_test PRIVATE LINKER:--wrap=_ZN6halops4glue13built_kernelsEv)
add_test(NAME package_contents COMMAND contents_test)

# Configuring stops where no kernel would run.
function(halops_test_unknown_processor processor pointer_bytes)
  set(name unknown_processor_${processor}_${pointer_bytes})
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -DCMAKE_SYSTEM_PROCESSOR=${processor}
           -DCMAKE_SIZEOF_VOID_P=${pointer_bytes} -P "${PROJECT_SOURCE_DIR}/cmake/Targets.cmake")
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "The processor is '${processor}")
endfunction()
halops_test_unknown_processor(riscv64 8)
halops_test_unknown_processor(aarch64 4)

# Gives the linter compile commands for the consumers.
add_library(halops_consumers OBJECT EXCLUDE_FROM_ALL
  consumer/adapters.cpp consumer/beside_halide.c consumer/plugin.c consumer/resize.c consumer/thumbnail.c)
target_link_libraries(halops_consumers PRIVATE fixed_package halops::halops)
target_include_directories(halops_consumers SYSTEM PRIVATE /usr/include/opencv4)
