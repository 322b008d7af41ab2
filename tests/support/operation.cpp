#include "support/operation.h"

#include <array>
#include <stdexcept>

#include "halops/halops.hpp"
#include "support/text.h"

namespace halops::test {
namespace {

struct Named {
  const char* name;
  Operation defaults;
};

const std::array<Named, 10>& operators() {
  static const std::array<Named, 10> table{{
      {"resize", {Operator::kResize, defaults<halops_resize_options>()}},
      {"grid_sample", {Operator::kGridSample, defaults<halops_grid_sample_options>()}},
      {"affine_grid", {Operator::kAffineGrid, defaults<halops_affine_grid_options>()}},
      {"affine_sample", {Operator::kAffineSample, defaults<halops_affine_sample_options>()}},
      {"dilation2d", {Operator::kDilation2d, defaults<halops_morphology_options>()}},
      {"erosion2d", {Operator::kErosion2d, defaults<halops_morphology_options>()}},
      {"pad", {Operator::kPad, defaults<halops_pad_options>()}},
      {"depth_to_space", {Operator::kDepthToSpace, defaults<halops_block_options>()}},
      {"space_to_depth", {Operator::kSpaceToDepth, defaults<halops_block_options>()}},
      {"preprocess", {Operator::kPreprocess, defaults<halops_preprocess_options>()}},
  }};
  return table;
}

}  // namespace

Operation Operation::parse(const std::string& text) {
  const size_t space = text.find(' ');
  for (const Named& entry : operators()) {
    if (text.substr(0, space) != entry.name) continue;
    Operation operation = entry.defaults;
    if (space != std::string::npos) {
      parse_attributes(text.substr(space + 1), operation.attributes(), operation.options_address());
    }
    return operation;
  }
  throw std::invalid_argument("no operator in " + text);
}

std::string Operation::text() const {
  Operation copy = *this;
  return operators().at(static_cast<size_t>(op)).name +
         format_attributes(attributes(), copy.options_address());
}

const Attributes& Operation::attributes() const {
  return *std::visit([](const auto& fields) { return &attributes_of<std::decay_t<decltype(fields)>>(); },
                     options);
}

void* Operation::options_address() {
  return std::visit([](auto& fields) -> void* { return &fields; }, options);
}

halops_status Operation::query(halops_context* context, const std::vector<Extents>& inputs,
                               halops_shape* output) const {
  const Shape x = inputs.front();
  const Shape second = inputs.back();
  switch (op) {
    case Operator::kResize: return halops_resize_shape(context, &x, get<halops_resize_options>(), output);
    case Operator::kGridSample:
      return halops_grid_sample_shape(context, &x, &second, get<halops_grid_sample_options>(), output);
    case Operator::kAffineGrid:
      return halops_affine_grid_shape(context, &x, get<halops_affine_grid_options>(), output);
    case Operator::kAffineSample:
      return halops_affine_sample_shape(context, &x, &second, get<halops_affine_sample_options>(), output);
    case Operator::kDilation2d:
      return halops_dilation2d_shape(context, &x, &second, get<halops_morphology_options>(), output);
    case Operator::kErosion2d:
      return halops_erosion2d_shape(context, &x, &second, get<halops_morphology_options>(), output);
    case Operator::kPad: return halops_pad_shape(context, &x, get<halops_pad_options>(), output);
    case Operator::kDepthToSpace:
      return halops_depth_to_space_shape(context, &x, get<halops_block_options>(), output);
    case Operator::kSpaceToDepth:
      return halops_space_to_depth_shape(context, &x, get<halops_block_options>(), output);
    case Operator::kPreprocess: {
      const std::vector<Shape> frames(inputs.begin(), inputs.end());
      return halops_preprocess_shape(context, frames.data(), static_cast<int32_t>(frames.size()),
                                     get<halops_preprocess_options>(), output);
    }
  }
  return HALOPS_INTERNAL_ERROR;
}

}  // namespace halops::test
