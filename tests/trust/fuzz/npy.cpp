// Fuzzes the .npy reader. It may only refuse, or give a tensor that the file has the bytes for.
#include "files/npy.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "refusal.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace halops;
  static const int descriptor = memfd_create("input.npy", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != static_cast<ssize_t>(size))
    std::abort();
  cli::InputFile file("/proc/self/fd/" + std::to_string(descriptor));
  try {
    const Tensor tensor = cli::read_npy(file);
    if (tensor.byte_count() > size || cli::npy_header(tensor).size() % 64 != 0) std::abort();
  } catch (const cli::Refusal&) {
    return 0;
  }
  return 0;
}
