// Checks that a caller's structs are well formed, before anything asks what they mean.
#ifndef HALOPS_BASE_VALIDATION_H
#define HALOPS_BASE_VALIDATION_H

#include <cstddef>
#include <cstdint>

#include "base/attributes.h"
#include "base/shape_result.h"

namespace halops::glue {

// Copies a struct that starts with its own size over one that is all zeros. An older caller's missing fields
// stay zero, which is their default. A newer caller's extra fields must be zero. Returns the bytes copied.
size_t copy_sized_struct(const void* given, void* copy, size_t size, const char* name);

// The same for options, which are then checked.
void read_options(const void* given, void* options, size_t size, const Attributes& attributes);

template <typename Options>
Options checked(const Options* given) {
  Options options{};
  read_options(given, &options, sizeof options, attributes_of<Options>());
  return options;
}

// Ends the refusal of a list that may have been written without its count, as in `.sizes = {224, 224}`.
constexpr const char* kCountComesFirst =
    "; a list in C starts with its count, so write HALOPS_INTS(a, b) or HALOPS_REALS(a, b)";

const halops_shape& checked_shape(const halops_shape* shape, const char* name,
                                  int64_t least = HALOPS_UNKNOWN);

void check_range(const char* name, int64_t value, int64_t least, int64_t most = kMaxExtent);

}  // namespace halops::glue

#endif
