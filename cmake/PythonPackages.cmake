# Points find_package at the Halide and the nanobind that the Python interpreter has.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)

function(halops_ask_python result package expression)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import ${package}; print(${package}.${expression})"
                  OUTPUT_VARIABLE ${result} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  return(PROPAGATE ${result})
endfunction()

halops_ask_python(nanobind_DIR nanobind "cmake_dir()")

# The wheel keeps its CMake packages under lib64, which CMake does not search on Debian.
halops_ask_python(halide_wheel halide "install_dir()")
set(Halide_DIR "${halide_wheel}/lib64/cmake/Halide")
set(HalideHelpers_DIR "${halide_wheel}/lib64/cmake/HalideHelpers")
