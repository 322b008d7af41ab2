#include "operators.h"

#include <type_traits>

#include "base/layout.h"

namespace halops::cli {
namespace {

template <typename Options, typename = void>
constexpr bool kHasOutDtype = false;
template <typename Options>
constexpr bool kHasOutDtype<Options, std::void_t<decltype(Options::out_dtype)>> = true;

template <typename Options, typename = void>
constexpr bool kHasLayout = false;
template <typename Options>
constexpr bool kHasLayout<Options, std::void_t<decltype(Options::layout)>> = true;

template <typename Options, typename... Others>
constexpr bool kIsOneOf = (std::is_same_v<Options, Others> || ...);

// Calls `use` with the inputs that the C function takes before `Rest`: one, a list, or two, an absent one
// being null.
template <typename Function, typename... Rest, typename Input, typename Use>
auto with_inputs(const std::vector<Input>& inputs, Use use) {
  if constexpr (std::is_invocable_v<Function, halops_context*, const Input*, Rest...>) {
    return use(&inputs.front());
  } else if constexpr (std::is_invocable_v<Function, halops_context*, const Input*, int32_t, Rest...>) {
    return use(inputs.data(), static_cast<int32_t>(inputs.size()));
  } else {
    return use(&inputs.front(), inputs.size() > 1 ? &inputs[1] : nullptr);
  }
}

template <typename Options, auto Query, auto MakePlan, auto OneShot>
class CApiCall final : public Call {
 public:
  explicit CApiCall(const Flags& flags) : options_(parse_options<Options>(flags)) {}

  Shape output_shape(const std::vector<Shape>& inputs) const override {
    if constexpr (kHasLayout<Options>) {
      if (options_.layout == nullptr) glue::refuse_likely_channels_last(inputs.front());
    }
    Shape output;
    with_inputs<decltype(Query), const Options*, Shape*>(
        inputs, [&](auto... shapes) { Context().call(Query, shapes..., &options_, &output); });
    return output;
  }

  halops_dtype output_dtype(halops_dtype input) const override {
    if constexpr (kHasOutDtype<Options>) {
      if (options_.out_dtype != HALOPS_DTYPE_UNSET) return options_.out_dtype;
    }
    return std::is_same_v<Options, halops_preprocess_options> ? HALOPS_FLOAT32 : input;
  }

  bool only_moves() const override {
    if constexpr (kIsOneOf<Options, halops_resize_options>) return options_.mode == HALOPS_RESIZE_NEAREST;
    if constexpr (kIsOneOf<Options, halops_grid_sample_options, halops_affine_sample_options>) {
      return options_.mode == HALOPS_SAMPLE_NEAREST;
    }
    return kIsOneOf<Options, halops_pad_options, halops_block_options>;
  }

  Plan plan(Context context, const std::vector<halops_tensor>& inputs, const View& output) const override {
    return with_inputs<decltype(MakePlan), const Options*, const View*, halops_plan**>(
        inputs, [&](auto... tensors) { return Plan(context, MakePlan, tensors..., &options_, &output); });
  }

  void run(Context context, const std::vector<halops_tensor>& inputs, const View& output) const override {
    with_inputs<decltype(OneShot), const Options*, const View*>(
        inputs, [&](auto... tensors) { context.call(OneShot, tensors..., &options_, &output); });
  }

 private:
  Parsed<Options> options_;
};

template <typename Options, auto Query, auto MakePlan, auto OneShot>
Binding bind_c_api() {
  return {attributes_of<Options>(), [](const Flags& flags) {
            return std::make_unique<CApiCall<Options, Query, MakePlan, OneShot>>(flags);
          }};
}

#define HALOPS_BIND(function, options)                                                        \
  bind_c_api<halops_##options##_options, halops_##function##_shape, halops_##function##_plan, \
             halops_##function>()

}  // namespace

const std::vector<Operator>& operators() {
  static const std::vector<Operator> table = {
      {"resize",
       "Resample to other extents, with the arithmetic of a chosen framework",
       {Role::kImage},
       HALOPS_BIND(resize, resize),
       {"photo.png -o small.png", "1,3,480,640", "--sizes=150,225 --mode=lanczos3 --like=pillow"}},
      {"grid-sample",
       "Sample at the positions in a grid",
       {Role::kImage, Role::kGrid},
       HALOPS_BIND(grid_sample, grid_sample),
       {"x.npy grid.npy -o y.npy", "1,3,480,640 1,240,320,2", "--padding-mode=border --align-corners"}},
      {"affine-grid",
       "Make the sampling grid of an affine map",
       {Role::kTheta},
       HALOPS_BIND(affine_grid, affine_grid),
       {"--theta=0.8,-0.6,0,0.6,0.8,0 -o grid.npy", "16,2,3", "--sizes=224,224"}},
      {"affine-sample",
       "Warp by an affine map, with no grid in memory",
       {Role::kImage, Role::kTheta},
       HALOPS_BIND(affine_sample, affine_sample),
       {"photo.png --theta=0.8,-0.6,0,0.6,0.8,0 -o turned.png", "16,3,256,256 16,2,3", "--sizes=224,224"}},
      {"dilation2d",
       "Take the maximum over a window, after adding the filter",
       {Role::kImage, Role::kFilter},
       HALOPS_BIND(dilation2d, morphology),
       {"photo.png --disk=7 -o dilated.png", "1,32,128,128 3,3,32", "--padding=SAME"}},
      {"erosion2d",
       "Take the minimum over a window, after subtracting the reversed filter",
       {Role::kImage, Role::kFilter},
       HALOPS_BIND(erosion2d, morphology),
       {"photo.png --box=5,5 -o eroded.png", "1,1,480,640 --box=5,5", "--padding=SAME"}},
      {"pad",
       "Pad or crop any axes",
       {Role::kImage, Role::kPadValue},
       HALOPS_BIND(pad, pad),
       {"photo.png -o framed.png", "480,640", "--pads=20,20,20,20 --mode=reflect"}},
      {"depth-to-space",
       "Move channels into blocks of pixels",
       {Role::kImage},
       HALOPS_BIND(depth_to_space, block),
       {"x.npy -o y.npy", "1,12,180,320", "--block-size=2 --mode=CRD"}},
      {"space-to-depth",
       "Move blocks of pixels into channels",
       {Role::kImage},
       HALOPS_BIND(space_to_depth, block),
       {"x.npy -o y.npy", "1,3,640,640", "--block-size=2"}},
      {"preprocess",
       "Turn frames into a model's input: crop, resize, pad and normalize",
       {Role::kFrame},
       HALOPS_BIND(preprocess, preprocess),
       {"photo.png -o input.npy", "1080,1920,3", "--sizes=640,640 --fit=letterbox --like=opencv"}},
  };
  return table;
}

std::vector<Shape> shapes_of(const std::vector<Tensor>& tensors) {
  std::vector<Shape> shapes;
  shapes.reserve(tensors.size());
  for (const Tensor& tensor : tensors) shapes.emplace_back(tensor.shape);
  return shapes;
}

}  // namespace halops::cli
