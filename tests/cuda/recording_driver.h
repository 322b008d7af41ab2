// A stand-in for CUDA's driver, with two devices. It runs no kernel, and records what it is asked to do.
#ifndef HALOPS_TESTS_CUDA_RECORDING_DRIVER_H
#define HALOPS_TESTS_CUDA_RECORDING_DRIVER_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace halops::test::cuda {

struct Context {
  int device;
  uint64_t id;
};

struct Stream {
  Context* context;
  bool is_capturing = false;
};

struct Launch {
  Context* context;
  Context* module_context;  // That its code was loaded in.
  Stream* stream;
  std::array<unsigned, 3> blocks, threads;
  unsigned shared_bytes;
  std::vector<uint64_t> words;  // Its 64-bit arguments, among which are the addresses.
};

struct Record {
  std::map<std::string, int> calls;  // Of each function.
  std::vector<Launch> launches;
  std::vector<Stream*> waited_for;
  size_t uploaded_bytes = 0;
};

// All since the last time.
Record take_record();

Context* primary_context(int device);
Context* new_context(int device);
std::vector<Context*>& context_stack();  // This thread's.

// Blocks of memory and modules of code.
int live_objects(const Context* context);

// The next call of this function returns this result.
void fail_once(const std::string& function, int result);

}  // namespace halops::test::cuda

#endif
