# Debian's cross compiler for aarch64 Linux, with qemu-user to run what it builds.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# GCC would note at each std::pair of doubles that version 10 changed how it is passed.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)

# Programs then need only a C library on the board, and start sooner under qemu.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc")

# An ARMv8.0 core, so that an instruction beyond the baseline fails the tests.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu)

set(GTest_DIR "${CMAKE_CURRENT_LIST_DIR}")
