# The instruction sets and devices that kernels are compiled for, and which of them this build takes.

string(TOLOWER "${CMAKE_SYSTEM_NAME}" os)
string(REPLACE darwin osx os "${os}")
string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
# A 32-bit system on a 64-bit kernel reports the kernel's processor.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  string(APPEND processor " with 32-bit pointers")
endif()
if(processor MATCHES "^(aarch64|arm64)$")
  set(HALOPS_BASELINE arm-64-${os})
  set(HALOPS_CPU_ISAS neon)
elseif(processor MATCHES "^(x86_64|x86-64|amd64|x64)$")
  set(HALOPS_BASELINE x86-64-${os})
  set(HALOPS_CPU_ISAS x86_64 avx2 avx512)
else()
  message(FATAL_ERROR "The processor is '${processor}', expected x86_64 or aarch64: halops has kernels for no other")
endif()

set(isas ${HALOPS_CPU_ISAS})
if(HALOPS_BASELINE STREQUAL "x86-64-linux")
  list(APPEND isas cuda)
endif()
set(HALOPS_ISAS "${isas}" CACHE STRING "What the library holds kernels for: see cmake/Targets.cmake")

# The kinds of kernel:
#   GENERAL, GPU_GENERAL  take any call, and are the last resort
#   TUNED, GPU            are built for every instruction set that has vectors
#   NARROW, MOVE          gain nothing from vectors wider than AVX2's, or serve rarer calls
#   SHUFFLE               are slow without a shuffle by table
#
# halops_isa(NAME SERVES <a HALOPS_TARGET_*> KINDS <of kernel...> [VECTOR_BYTES <its schedules'>]
#            [FEATURES <Halide's...>])
function(halops_isa name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SERVES;VECTOR_BYTES" "KINDS;FEATURES")
  if(NOT arg_VECTOR_BYTES)
    set(arg_VECTOR_BYTES 0)
  endif()
  string(JOIN "-" halide_target ${HALOPS_BASELINE} ${arg_FEATURES})
  set_property(GLOBAL PROPERTY HALOPS_ISA_${name} ${arg_SERVES} ${arg_VECTOR_BYTES} ${halide_target} ${arg_KINDS})
endfunction()

set(haswell sse41 avx f16c fma avx2)
halops_isa(x86_64 SERVES HALOPS_TARGET_X86_64 KINDS GENERAL TUNED NARROW MOVE VECTOR_BYTES 16)
halops_isa(avx2 SERVES HALOPS_TARGET_AVX2 KINDS TUNED NARROW MOVE SHUFFLE VECTOR_BYTES 32 FEATURES ${haswell})
halops_isa(avx512 SERVES HALOPS_TARGET_AVX512 KINDS TUNED VECTOR_BYTES 64 FEATURES ${haswell} avx512 avx512_skylake)
halops_isa(neon SERVES HALOPS_TARGET_NEON KINDS GENERAL TUNED NARROW MOVE SHUFFLE VECTOR_BYTES 16)
# The driver compiles PTX for any later GPU.
halops_isa(cuda SERVES HALOPS_TARGET_CUDA KINDS GPU_GENERAL GPU FEATURES cuda cuda_capability_75)

# What the tuned NEON kernels are estimated against.
halops_isa(neon_general SERVES HALOPS_TARGET_NEON KINDS GENERAL VECTOR_BYTES 16)

# These run another target's schedules, for tests.
halops_isa(avx512_on_avx2 SERVES HALOPS_TARGET_AVX2 KINDS TUNED VECTOR_BYTES 64 FEATURES ${haswell})
halops_isa(opencl SERVES HALOPS_TARGET_OPENCL KINDS GPU_GENERAL GPU FEATURES opencl cl_doubles)
