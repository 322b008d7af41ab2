// Fuzzes the shape queries. Forgetting an extent must neither cause a refusal nor change a known result.
#include "trust/fuzz/edited_call.h"

namespace halops::test {
namespace {

void fuzz_window(Bytes& bytes, EditedCall& call) {
  auto options = defaults<halops_window_options>();
  options.kernel = ints({3, 3});
  for (int edits = bytes.below(8); edits > 0; --edits)
    call.edit_attribute(bytes, attributes_of<halops_window_options>(), &options);
  Context context;
  halops_ints pads{};
  halops_ints extents{};
  const halops_status status = halops_window(&context, &call.inputs.front().shape, &options, &pads, &extents);
  require_proper(status, context);
  require(status == HALOPS_OK || (pads.count == 0 && extents.count == 0), "a refusal writes nothing",
          context);
  for (int i = 0; i < extents.count; ++i)
    require(extents.values[i] >= HALOPS_UNKNOWN && extents.values[i] <= INT32_MAX, "extents fit", context);
}

void fuzz_mappings(const EditedCall& call) {
  const auto* const options = std::get_if<halops_preprocess_options>(&call.operation.options);
  if (options == nullptr) return;
  std::vector<halops_shape> frames;
  frames.reserve(call.inputs.size());
  for (const halops_tensor& input : call.inputs) frames.push_back(input.shape);
  const auto frame_count = static_cast<int32_t>(frames.size());
  Context context;
  Shape output;
  halops_preprocess_shape(&context, frames.data(), frame_count, options, &output);
  std::vector<halops_mapping> mappings(std::clamp<int64_t>(output[0], 0, 200));
  const halops_status status = halops_preprocess_mappings(
      &context, frames.data(), frame_count, options, mappings.data(), static_cast<int32_t>(mappings.size()));
  require_proper(status, context);
  for (const auto& [scale_x, scale_y, offset_x, offset_y] : mappings) {
    const bool is_usable =
        scale_x > 0 && scale_y > 0 && std::isfinite(scale_x + scale_y + offset_x + offset_y);
    require(status == HALOPS_OK ? is_usable : scale_x == 0, "all mappings are written, or none", context);
  }
}

void fuzz_query(Bytes& bytes, const EditedCall& call) {
  std::vector<Extents> shapes = call.input_shapes();
  if (shapes.empty()) return;
  Context context;
  Shape output;
  const halops_status status = call.operation.query(&context, shapes, &output);
  require_proper(status, context);
  if (status != HALOPS_OK) return require(output.rank == 0, "a refusal writes nothing", context);
  for (const int64_t extent : output)
    require(extent >= HALOPS_UNKNOWN && extent <= INT32_MAX, "extents fit", context);

  Extents& shape = shapes[bytes.below(shapes.size())];
  if (shape.empty()) return;
  shape[bytes.below(shape.size())] = HALOPS_UNKNOWN;
  Shape vaguer;
  require(call.operation.query(&context, shapes, &vaguer) == HALOPS_OK, "any extent may be unknown", context);
  const auto agree = [](int64_t vague, int64_t known) { return vague == HALOPS_UNKNOWN || vague == known; };
  require(std::equal(vaguer.begin(), vaguer.end(), output.begin(), output.end(), agree),
          "an unknown extent changes no other", context);
}

}  // namespace
}  // namespace halops::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace halops::test;
  Bytes bytes(data, size);
  EditedCall call(bytes);
  fuzz_query(bytes, call);
  fuzz_mappings(call);
  fuzz_window(bytes, call);
  return 0;
}
