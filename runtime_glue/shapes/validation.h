// Checks that a caller's structs are well formed, before anything asks what they mean.
#ifndef HALOPS_SHAPES_VALIDATION_H
#define HALOPS_SHAPES_VALIDATION_H

#include <cstddef>
#include <cstdint>

#include "algorithms/shape_result.h"
#include "shapes/attributes.h"

namespace halops::glue {

// Copies a struct that starts with its own size. A newer caller's extra fields must be zero.
void copy_sized_struct(const void* given, void* copy, size_t size, const char* name);

void check_attributes(void* options, const Attributes& attributes);

template <typename Options>
Options checked(const Options* given) {
  Options options{};
  copy_sized_struct(given, &options, sizeof options, "options");
  check_attributes(&options, attributes_of<Options>());
  return options;
}

const halops_shape& checked_shape(const halops_shape* shape, const char* name,
                                  int64_t least = HALOPS_UNKNOWN);

void check_range(const char* name, int64_t value, int64_t least, int64_t most = kMaxExtent);

}  // namespace halops::glue

#endif
