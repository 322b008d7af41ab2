#include "support/rig.h"

#include "draw/contents.h"
#include "support/compare.h"

namespace halops::test {
namespace {

constexpr uint8_t kPoison = 0xA5;

}  // namespace

Rig::Rig(const std::string& operation, std::vector<Input> inputs, uint64_t seed)
    : call{Operation::parse(operation), std::move(inputs)}, tensors{} {
  allocate(call.output_shape(), seed);
}

Rig::Rig(const std::string& operation, std::vector<Input> inputs, const Extents& output_shape)
    : call{Operation::parse(operation), std::move(inputs)}, tensors{} {
  allocate(output_shape, 0);
}

void Rig::allocate(const Extents& output_shape, uint64_t seed) {
  const auto add = [&](halops_dtype dtype, const Extents& shape) -> GuardedTensor& {
    return memory_.emplace_back(dtype, shape, Placement{dense_strides(shape)}, Guard::kHigh);
  };
  Random random(seed);
  for (const Input& input : call.inputs) {
    Array& array = arrays_.emplace_back(input.dtype, input.shape);
    (input.fill ? input.fill : fill_noise)(random, array);
    add(input.dtype, input.shape).store(array);
    tensors.inputs.push_back(memory_.back().tensor());
  }
  add(call.output_dtype(), output_shape).poison(kPoison);
  tensors.output = memory_.back().tensor();
}

std::string Rig::mismatch() const { return describe_mismatch(memory_.back().load(), expected()); }

bool Rig::output_is_untouched() const {
  const Array output = memory_.back().load();
  const Bits poison = (kPoison * Bits{0x0101010101010101}) & all_ones(output.dtype);
  return output.size() == 0 || (output.is_constant() && output.bits.front() == poison);
}

std::vector<Rig> example_rigs(uint64_t seed) {
  const Input x{HALOPS_FLOAT32, {2, 4, 70, 90}};
  const Input theta{HALOPS_FLOAT32, {2, 2, 3}, uniform(-1, 1)};
  std::vector<Rig> rigs;
  rigs.push_back({"resize sizes=100,130 mode=cubic", {x}, seed});
  rigs.push_back({"grid_sample", {x, {HALOPS_FLOAT32, {2, 60, 80, 2}, uniform(-1.1, 1.1)}}, seed});
  rigs.push_back({"affine_grid sizes=60,80", {theta}, seed});
  rigs.push_back({"affine_sample sizes=60,80", {x, theta}, seed});
  rigs.push_back({"dilation2d padding=SAME", {x, {HALOPS_FLOAT32, {3, 3, 4}}}, seed});
  rigs.push_back({"erosion2d", {x, {HALOPS_BOOL, {5, 5}, uniform(1, 1)}}, seed});
  rigs.push_back({"pad pads=0,0,1,2,0,0,3,4", {x, {HALOPS_FLOAT32, {1}}}, seed});
  rigs.push_back({"depth_to_space block_size=2", {x}, seed});
  rigs.push_back({"space_to_depth block_size=2", {x}, seed});
  rigs.push_back({"preprocess sizes=100,130 like=pillow mean=0.5", {{HALOPS_UINT8, {2, 70, 90, 3}}}, seed});
  return rigs;
}

}  // namespace halops::test
