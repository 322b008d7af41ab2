// The attributes that several operators have.
#ifndef HALOPS_OPERATORS_COMMON_SHARED_ATTRIBUTES_H
#define HALOPS_OPERATORS_COMMON_SHARED_ATTRIBUTES_H

#include "base/attributes.h"
#include "halops/shapes.h"

namespace halops {

// Takes the name from the field, so that the two cannot differ.
#define HALOPS_FIELD(name, kind) #name, AttributeKind::kind, offsetof(Options, name)

template <typename Options>
Attribute layout() {
  return {HALOPS_FIELD(layout, kText), "the axes in order, such as NCHW, NHWC, HWC or NCHWc [by rank]"};
}

template <typename Options>
Attribute sizes() {
  return {HALOPS_FIELD(sizes, kInts), "the output's spatial extents, outermost first"};
}

// Any type is a choice, since any may be the input's. The operator refuses the others.
template <typename Options>
Attribute out_dtype(
    const char* help = "the input's type, or float32, which is rounded in no pass [the input's]") {
  Choices types;
  for (halops_dtype type = HALOPS_BOOL; type <= HALOPS_FLOAT64; ++type)
    types.push_back({halops_dtype_name(type), type});
  return {HALOPS_FIELD(out_dtype, kChoice), help, types};
}

inline Attributes joined(std::initializer_list<Attributes> groups) {
  Attributes attributes;
  for (const Attributes& group : groups) attributes.insert(attributes.end(), group.begin(), group.end());
  return attributes;
}

}  // namespace halops

#endif
