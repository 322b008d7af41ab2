// What the generated function of a fixed pipeline calls: see apps/fixer/.
#ifndef HALOPS_API_FIXED_BUFFERS_H
#define HALOPS_API_FIXED_BUFFERS_H

#include <HalideRuntime.h>

#include <initializer_list>

namespace halops::glue {

// Returns 0, or the error that it has reported. The shape is outermost first.
inline int expect_dense(const char* name, const halide_buffer_t* buffer, halide_type_t type,
                        std::initializer_list<int32_t> shape) {
  if (buffer == nullptr) return halide_error_buffer_argument_is_null(nullptr, name);
  if (buffer->host == nullptr) return halide_error_host_is_null(nullptr, name);
  if (buffer->type != type) return halide_error_bad_type(nullptr, name, buffer->type.as_u32(), type.as_u32());
  const auto rank = static_cast<int32_t>(shape.size());
  if (buffer->dimensions != rank) return halide_error_bad_dimensions(nullptr, name, buffer->dimensions, rank);
  int64_t stride = 1;
  for (int32_t i = 0; i < rank; ++i) {
    const halide_dimension_t& dim = buffer->dim[i];
    const int32_t extent = shape.begin()[rank - 1 - i];
    if (dim.extent != extent)
      return halide_error_constraint_violated(nullptr, name, dim.extent, "the fixed extent", extent);
    if (extent > 1 && dim.stride != stride) {
      return halide_error_constraint_violated(nullptr, name, dim.stride, "the dense stride",
                                              static_cast<int32_t>(stride));
    }
    stride *= extent;
  }
  return 0;
}

// What one kernel of a chain leaves for the next. It comes from the context's allocator, if there is one.
class FixedScratch {
 public:
  explicit FixedScratch(size_t bytes) : memory_(halide_malloc(nullptr, bytes)) {}
  FixedScratch(const FixedScratch&) = delete;
  FixedScratch& operator=(const FixedScratch&) = delete;
  ~FixedScratch() {
    if (memory_ != nullptr) halide_free(nullptr, memory_);
  }

  uint8_t* get() const { return static_cast<uint8_t*>(memory_); }

 private:
  void* memory_;
};

template <int32_t Rank>
halide_buffer_t buffer_over(const uint8_t* host, halide_type_t type, const halide_dimension_t (&dims)[Rank]) {
  return {0,      nullptr, const_cast<uint8_t*>(host), 0, type, Rank, const_cast<halide_dimension_t*>(dims),
          nullptr};
}

}  // namespace halops::glue

#endif
