// Fuzzes the C API's validation and planning. Calls that pass and are small also run, between guard pages.
#include <memory>
#include <new>

#include "support/call.h"
#include "support/guarded_memory.h"
#include "trust/fuzz/edited_call.h"

namespace halops::test {
namespace {

// The limits that keep one input quick. Beyond them, a tensor has no data and an allocation fails.
constexpr double kMostElements = 8192;
constexpr double kMostSpan = 1 << 18;
constexpr size_t kLargestBlock = 1 << 20;

constexpr uint8_t kPoison = 0xA5;

thread_local bool is_in_call = false;

void edit_strides(Bytes& bytes, halops_tensor& tensor) {
  tensor = halops_dense_tensor(nullptr, tensor.dtype, tensor.shape);
  while (bytes.below(4) == 3) {
    int64_t& stride = tensor.strides[bytes.below(HALOPS_MAX_RANK)];
    switch (bytes.below(3)) {
      case 0: stride = bytes.integer(); break;
      case 1: stride = static_cast<int64_t>(-static_cast<uint64_t>(stride)); break;
      default: std::swap(stride, tensor.strides[bytes.below(HALOPS_MAX_RANK)]);
    }
  }
}

struct Block {
  std::unique_ptr<GuardedMemory> memory;
  size_t bytes = 0;
};

Block give_memory(halops_tensor& tensor, Guard guard) {
  if (!is_well_formed(tensor.shape)) return {};
  double count = 1;
  double span = 1;
  double below = 0;
  for (int axis = 0; axis < tensor.shape.rank; ++axis) {
    const auto extent = static_cast<double>(tensor.shape.extents[axis]);
    if (extent < 1) return {};
    const double reach = (extent - 1) * static_cast<double>(tensor.strides[axis]);
    count *= extent;
    span += std::abs(reach);
    below -= std::min(reach, 0.0);
  }
  if (count > kMostElements || span > kMostSpan) return {};
  const size_t width = halops_dtype_size(tensor.dtype);
  Block block{nullptr, static_cast<size_t>(span) * width};
  block.memory = std::make_unique<GuardedMemory>(block.bytes, guard, 0);
  block.memory->fill(kPoison);
  tensor.data = block.memory->block() + static_cast<size_t>(below) * width;
  return block;
}

// A short run of floats, repeated, which as a mask's bytes are a mix of set and clear.
void fill(Bytes& bytes, const Block& block) {
  std::array<float, 7> pattern{};
  for (float& value : pattern) value = static_cast<float>(bytes.real());
  for (size_t at = 0; at < block.bytes; at += sizeof pattern)
    std::memcpy(block.memory->block() + at, pattern.data(), std::min(sizeof pattern, block.bytes - at));
}

halops_allocator capped(halops_allocator& inner) {
  return {[](void* user, size_t bytes) -> void* {
            const auto& allocator = *static_cast<halops_allocator*>(user);
            return bytes > kLargestBlock ? nullptr : allocator.allocate(allocator.user, bytes);
          },
          [](void* user, void* block) {
            const auto& allocator = *static_cast<halops_allocator*>(user);
            allocator.release(allocator.user, block);
          },
          &inner};
}

void fuzz(Bytes& bytes) {
  EditedCall call(bytes);
  Context context;
  Shape shape;
  const std::vector<Extents> shapes = call.input_shapes();
  const bool has_shape = !shapes.empty() && call.operation.query(&context, shapes, &shape) == HALOPS_OK;

  const auto* const preprocess = std::get_if<halops_preprocess_options>(&call.operation.options);
  const halops_dtype dtype =
      preprocess != nullptr ? output_type(HALOPS_FLOAT32, preprocess->out_dtype) : call.inputs.front().dtype;
  Tensors tensors{call.inputs, halops_dense_tensor(nullptr, dtype, shape)};
  halops_tensor& output = tensors.output;
  switch (bytes.below(32)) {
    case 1: output.shape.extents[bytes.below(HALOPS_MAX_RANK)] = bytes.integer(); break;
    case 2: context.threads = static_cast<int32_t>(bytes.integer()); break;
    case 3: *static_cast<size_t*>(call.operation.options_address()) -= bytes.below(256); break;
    case 4: context.target = bytes.pick({-1, int{HALOPS_TARGET_NEON}, int{HALOPS_TARGET_COUNT}}); break;
    case 5:
    case 6: output.dtype = bytes.pick({HALOPS_FLOAT32, HALOPS_INT32}); break;
    case 7: context.threads = 1; break;
    default: context.target = bytes.below(HALOPS_TARGET_AVX512 + 1);
  }
  const Guard guard = bytes.pick({Guard::kLow, Guard::kHigh});
  std::vector<Block> blocks;
  for (halops_tensor& input : tensors.inputs) {
    edit_strides(bytes, input);
    fill(bytes, blocks.emplace_back(give_memory(input, guard)));
  }
  edit_strides(bytes, output);
  const Block result = give_memory(output, guard);
  GuardedScratch scratch(guard);
  halops_allocator guarded = scratch.allocator();
  context.scratch = capped(guarded);

  is_in_call = true;
  const halops_status status = run_once(&context, call.operation, tensors);
  is_in_call = false;
  require_proper(status, context);
  require(scratch.is_intact(), "scratch memory comes back whole", context);
  if (status == HALOPS_OK) {
    require(has_shape && shape == output.shape, "the query agrees with the operator", context);
  } else if (status != HALOPS_OUT_OF_MEMORY && result.memory) {
    require(result.memory->holds_only(kPoison), "a refusal writes nothing", context);
  }
}

}  // namespace
}  // namespace halops::test

void* operator new(size_t bytes) {
  void* const block =
      halops::test::is_in_call && bytes > halops::test::kLargestBlock ? nullptr : std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(bytes); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { std::free(block); }

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  halops::test::Bytes bytes(data, size);
  halops::test::fuzz(bytes);
  return 0;
}
