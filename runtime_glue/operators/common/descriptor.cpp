#include "operators/common/descriptor.h"

namespace halops::glue {

const Attribute* Descriptor::attribute(const char* attribute_name) const {
  return find_named(attributes(), attribute_name);
}

halops_dtype Descriptor::output_dtype(halops_dtype first_input, const void* options) const {
  if (const Attribute* out_dtype = attribute("out_dtype")) {
    const halops_dtype given = out_dtype->in<halops_dtype>(const_cast<void*>(options));
    if (given != HALOPS_DTYPE_UNSET) return given;
  }
  return default_dtype != HALOPS_DTYPE_UNSET ? default_dtype : first_input;
}

}  // namespace halops::glue
