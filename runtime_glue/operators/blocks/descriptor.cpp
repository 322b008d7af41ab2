#include "operators/blocks/query.h"
#include "operators/common/describe.h"

namespace halops {

template <>
const Attributes& attributes_of<halops_block_options>() {
  using Options = halops_block_options;
  static const Attributes attributes = {
      layout<Options>(),
      {HALOPS_FIELD(block_size, kInteger), "the side of a block of pixels"},
      {HALOPS_FIELD(mode, kChoice),
       "the order of the channels: DCR as in TensorFlow, CRD as in PyTorch [DCR]",
       {{"DCR", HALOPS_DCR}, {"CRD", HALOPS_CRD}}},
  };
  return attributes;
}

namespace glue {

const Descriptor descriptors::depth_to_space = describe<halops_block_options, query_depth_to_space>(
    "depth_to_space", "Move channels into blocks of pixels", kImageInput);

const Descriptor descriptors::space_to_depth = describe<halops_block_options, query_space_to_depth>(
    "space_to_depth", "Move blocks of pixels into channels", kImageInput);

}  // namespace glue
}  // namespace halops
