#include "operators/staging/alpha.h"

#include <cmath>

#include "contracts/staging.h"

namespace halops::glue {
namespace {

constexpr int64_t kWordBytes = 4;

float opaque(halops_dtype dtype) {
  if (is_floating(dtype)) return 1;
  return static_cast<float>(std::ldexp(1.0, 8 * contracts::bytes_of(dtype)) - 1 + lowest_value(dtype));
}

bool has_words(const Pixels& pixels) {
  return pixels.dtype == HALOPS_UINT8 && pixels.channels.extent == kWordBytes &&
         pixels.y.stride % kWordBytes == 0 && pixels.planes.stride % kWordBytes == 0;
}

void add_step(Tiler& tiler, const contracts::Form<contracts::AlphaArguments>& form,
              const contracts::Form<contracts::RgbaArguments>& rgba_form, const Pixels& from,
              halops_dtype tensor_dtype, const Pixels& to) {
  const auto rgba = tiler.machine().find(rgba_form);
  if (rgba && has_words(from) && has_words(to)) {
    contracts::RgbaArguments arguments;
    arguments.input = {kInput, HALOPS_UINT32, {from.x, from.y}};
    arguments.output = {kOutput, HALOPS_UINT32, {to.x, to.y}};
    return tiler.add(rgba, arguments, from, to);
  }
  contracts::AlphaArguments arguments;
  arguments.input = from.view(kInput);
  arguments.opaque = opaque(tensor_dtype);
  arguments.output = to.view(kOutput);
  tiler.add(tiler.machine().find(form, {from.dtype, from.dtype}), arguments, from, to);
}

}  // namespace

Pixels premultiplied(Tiler& tiler, const Pixels& straight, halops_dtype tensor_dtype, int64_t least_width) {
  const Pixels result = tiler.allocate(straight, straight.dtype, least_width);
  add_step(tiler, contracts::premultiply, contracts::premultiply_rgba, straight, tensor_dtype,
           result.columns({0, straight.x.extent}));
  return result;
}

void unpremultiply(Tiler& tiler, const Pixels& result, halops_dtype tensor_dtype, const Pixels& destination) {
  const Pixels straight = tiler.result_for(destination, result.dtype);
  add_step(tiler, contracts::unpremultiply, contracts::unpremultiply_rgba,
           result.columns({0, destination.x.extent}), tensor_dtype, straight);
  tiler.finish(straight, destination);
}

}  // namespace halops::glue
