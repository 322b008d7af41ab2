#include "operators.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "api/calls.h"
#include "base/layout.h"
#include "refusal.h"

namespace halops::cli {
namespace {

namespace descriptors = glue::descriptors;

// All that the command line adds to a descriptor. A test runs each.
Example example_for(const glue::Descriptor& descriptor) {
  static const std::map<const glue::Descriptor*, Example> kExamples = {
      {&descriptors::resize,
       {"photo.png -o small.png", "1,3,480,640", "--sizes=150,225 --mode=lanczos3 --like=pillow"}},
      {&descriptors::grid_sample,
       {"x.npy grid.npy -o y.npy", "1,3,480,640 1,240,320,2", "--padding-mode=border --align-corners"}},
      {&descriptors::affine_grid, {"--theta=0.8,-0.6,0,0.6,0.8,0 -o grid.npy", "16,2,3", "--sizes=224,224"}},
      {&descriptors::affine_sample,
       {"photo.png --theta=0.8,-0.6,0,0.6,0.8,0 -o turned.png", "16,3,256,256 16,2,3", "--sizes=224,224"}},
      {&descriptors::dilation2d,
       {"photo.png --disk=7 -o dilated.png", "1,32,128,128 3,3,32", "--padding=SAME"}},
      {&descriptors::erosion2d,
       {"photo.png --box=5,5 -o eroded.png", "1,1,480,640 --box=5,5", "--padding=SAME"}},
      {&descriptors::pad, {"photo.png -o framed.png", "480,640", "--pads=20,20,20,20 --mode=reflect"}},
      {&descriptors::depth_to_space, {"x.npy -o y.npy", "1,12,180,320", "--block-size=2 --mode=CRD"}},
      {&descriptors::space_to_depth, {"x.npy -o y.npy", "1,3,640,640", "--block-size=2"}},
      {&descriptors::preprocess,
       {"photo.png -o input.npy", "1080,1920,3", "--sizes=640,640 --fit=letterbox --like=opencv"}},
  };
  const auto found = kExamples.find(&descriptor);
  return found != kExamples.end() ? found->second : Example{"x.npy -o y.npy", "1,3,480,640", ""};
}

std::string with_dashes(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

}  // namespace

const std::vector<Operator>& operators() {
  static const std::vector<Operator> table = [] {
    std::vector<Operator> all;
    all.reserve(glue::kDescriptors.size());
    for (const glue::Descriptor* descriptor : glue::kDescriptors)
      all.push_back({*descriptor, with_dashes(descriptor->name), example_for(*descriptor)});
    return all;
  }();
  return table;
}

const Operator& operator_named(const std::string& name) {
  for (const Operator& op : operators()) {
    if (with_dashes(name) == op.name) return op;
  }
  throw Refusal("'", name, "' is no operator");
}

Call::Call(const Operator& op, const Flags& flags) : descriptor_(op.descriptor), flags_(flags) {
  std::memset(&options_, 0, sizeof options_);
  options_.struct_size = descriptor_.options_size;
  box_list_ = apply_flags(flags, descriptor_.attributes(), &options_);
}

Shape Call::output_shape(const std::vector<Shape>& inputs) const {
  if (descriptor_.attribute("layout") != nullptr && flags_.count("layout") == 0)
    glue::refuse_likely_channels_last(inputs.front());
  Shape output;
  Context().call([&](halops_context* context) {
    return glue::query_shape(context, descriptor_, inputs.data(), static_cast<int32_t>(inputs.size()),
                             &options_, &output);
  });
  return output;
}

bool Call::only_moves() const {
  for (const auto* mover : {&descriptors::pad, &descriptors::depth_to_space, &descriptors::space_to_depth}) {
    if (&descriptor_ == mover) return true;
  }
  const auto mode = flags_.find("mode");
  return !descriptor_.takes_frames() && mode != flags_.end() && mode->second == "nearest";
}

Plan Call::plan(Context context, const std::vector<halops_tensor>& inputs, const View& output) const {
  const auto make = [&](halops_context* settings, halops_plan** made) {
    return glue::plan_operator(settings, descriptor_, inputs.data(), static_cast<int32_t>(inputs.size()),
                               &options_, &output, made);
  };
  return {context, make};
}

void Call::run(Context context, const std::vector<halops_tensor>& inputs, const View& output) const {
  context.call([&](halops_context* settings) {
    return glue::run_operator(settings, descriptor_, inputs.data(), static_cast<int32_t>(inputs.size()),
                              &options_, &output);
  });
}

std::vector<Shape> shapes_of(const std::vector<Tensor>& tensors) {
  std::vector<Shape> shapes;
  shapes.reserve(tensors.size());
  for (const Tensor& tensor : tensors) shapes.emplace_back(tensor.shape);
  return shapes;
}

}  // namespace halops::cli
