#include "recording_driver.h"

#include <cstring>
#include <deque>
#include <mutex>
#include <utility>

namespace halops::test::cuda {
namespace {

constexpr int kInvalidContext = 201;
constexpr int kNotFound = 500;
constexpr int kNotDuringCapture = 900;
constexpr int kRelaxedCapture = 2;

thread_local int capture_mode = 0;

struct Kernel {
  Context* context;
  std::vector<bool> is_word;  // For each parameter.
};

struct Module {
  Context* context;
  std::string ptx;
  std::map<std::string, Kernel> kernels;
};

struct State {
  std::recursive_mutex mutex;
  Record record;
  std::deque<Context> contexts = {{0, 1}, {1, 2}};
  std::map<const Context*, int> live;
  std::map<uint64_t, Context*> blocks;
  uint64_t next_address = uint64_t{1} << 56;  // No process can read it.
  std::map<std::string, int> failures;
};

State& state() {
  static State instance;
  return instance;
}

Context* current() { return context_stack().empty() ? nullptr : context_stack().back(); }

template <typename Body>
int recorded(const char* function, Body body) {
  const std::lock_guard lock(state().mutex);
  ++state().record.calls[function];
  if (auto failure = state().failures.extract(function)) return failure.mapped();
  body();
  return 0;
}

template <typename Body>
int in_context(const char* function, Body body) {
  return current() == nullptr ? kInvalidContext : recorded(function, body);
}

std::vector<bool> word_parameters(const std::string& ptx, size_t entry) {
  std::vector<bool> is_word;
  const size_t end = ptx.find(')', entry);
  for (size_t at = ptx.find(".param .", entry); at < end; at = ptx.find(".param .", at + 1))
    is_word.push_back(ptx.compare(at + std::strlen(".param .u"), 2, "64") == 0);
  return is_word;
}

}  // namespace

Record take_record() {
  const std::lock_guard lock(state().mutex);
  return std::exchange(state().record, {});
}

Context* primary_context(int device) { return &state().contexts.at(device); }

Context* new_context(int device) {
  const std::lock_guard lock(state().mutex);
  return &state().contexts.emplace_back(Context{device, state().contexts.size() + 1});
}

std::vector<Context*>& context_stack() {
  thread_local std::vector<Context*> stack;
  return stack;
}

int live_objects(const Context* context) { return state().live[context]; }

void fail_once(const std::string& function, int result) { state().failures[function] = result; }

extern "C" {

int cuInit(unsigned /*flags*/) {
  return recorded(__func__, [] {});
}
int cuDeviceGetCount(int* count) {
  return recorded(__func__, [&] { *count = 2; });
}
int cuGetErrorName(int /*result*/, const char** name) {
  return recorded(__func__, [&] { *name = "CUDA_ERROR_STAGED"; });
}

int cuDevicePrimaryCtxRetain(Context** context, int device) {
  return recorded(__func__, [&] { *context = primary_context(device); });
}
int cuCtxGetCurrent(Context** context) {
  return recorded(__func__, [&] { *context = current(); });
}
int cuCtxGetDevice(int* device) {
  return in_context(__func__, [&] { *device = current()->device; });
}
int cuCtxGetId(Context* context, uint64_t* id) {
  return recorded(__func__, [&] { *id = context->id; });
}
int cuCtxPushCurrent_v2(Context* context) {
  return recorded(__func__, [&] { context_stack().push_back(context); });
}
int cuCtxPopCurrent_v2(Context** context) {
  return in_context(__func__, [&] {
    *context = current();
    context_stack().pop_back();
  });
}
int cuCtxSynchronize() {
  return in_context(__func__, [] {});
}

int cuStreamCreate(Stream** stream, unsigned /*flags*/) {
  return in_context(__func__, [&] { *stream = new Stream{current()}; });
}
int cuStreamDestroy_v2(Stream* stream) {
  return recorded(__func__, [&] { delete stream; });
}
int cuStreamSynchronize(Stream* stream) {
  return recorded(__func__, [&] { state().record.waited_for.push_back(stream); });
}
int cuStreamGetCtx(Stream* stream, Context** context) {
  return recorded(__func__, [&] { *context = stream->context; });
}
int cuStreamIsCapturing(Stream* stream, int* status) {
  return in_context(__func__, [&] { *status = static_cast<int>(stream != nullptr && stream->is_capturing); });
}

int cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  if (capture_mode != kRelaxedCapture) return kNotDuringCapture;  // Another thread may be recording a graph.
  return in_context(__func__, [&] {
    *address = std::exchange(state().next_address, state().next_address + (bytes / 256 + 1) * 256);
    ++state().live[state().blocks[*address] = current()];
  });
}
int cuMemFree_v2(uint64_t address) {
  return in_context(__func__, [&] {
    --state().live[state().blocks.at(address)];
    state().blocks.erase(address);
  });
}
int cuMemcpyHtoDAsync_v2(uint64_t /*to*/, const void* /*from*/, size_t bytes, Stream* /*stream*/) {
  return in_context(__func__, [&] { state().record.uploaded_bytes += bytes; });
}

int cuModuleLoadDataEx(Module** module, const char* ptx) {
  return in_context(__func__, [&] {
    *module = new Module{current(), ptx, {}};
    ++state().live[current()];
  });
}
int cuModuleUnload(Module* module) {
  const std::lock_guard lock(state().mutex);
  --state().live[module->context];
  delete module;
  return 0;
}
int cuModuleGetFunction(Kernel** kernel, Module* module, const char* name) {
  const size_t entry = module->ptx.find(std::string(".entry ") + name + "(");
  if (entry == std::string::npos) return kNotFound;
  return in_context(__func__, [&] {
    *kernel = &module->kernels.try_emplace(name, Kernel{module->context, word_parameters(module->ptx, entry)})
                   .first->second;
  });
}

int cuLaunchKernel(Kernel* kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                   unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                   Stream* stream, void** arguments) {
  return in_context(__func__, [&] {
    Launch launch{current(),
                  kernel->context,
                  stream,
                  {blocks_x, blocks_y, blocks_z},
                  {threads_x, threads_y, threads_z},
                  shared_bytes,
                  {}};
    for (size_t i = 0; i < kernel->is_word.size(); ++i) {
      if (kernel->is_word[i]) launch.words.push_back(*static_cast<uint64_t*>(arguments[i]));
    }
    state().record.launches.push_back(launch);
  });
}

int cuThreadExchangeStreamCaptureMode(int* mode) {
  return recorded(__func__, [&] { std::swap(*mode, capture_mode); });
}
int cuMemcpyDtoH_v2() {
  return recorded(__func__, [] {});
}

}  // extern "C"

}  // namespace halops::test::cuda
