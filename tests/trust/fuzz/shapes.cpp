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
  fuzz_window(bytes, call);
  return 0;
}
