// What the contract of a kernel is made of. A generator and a planner each keep their side of it.
#ifndef HALOPS_CONTRACTS_ARGUMENTS_H
#define HALOPS_CONTRACTS_ARGUMENTS_H

#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <tuple>
#include <vector>

#include "base/dims.h"
#include "halops/tensor.hpp"

// Lists the fields of a struct of arguments, in the order in which its generator declares them. A test holds
// the list against Halide's metadata.
#define HALOPS_ARGUMENTS(...)                           \
  auto fields() const { return std::tie(__VA_ARGS__); } \
  static constexpr const char* kFieldNames = #__VA_ARGS__

namespace halops::contracts {

using glue::Dim;

// A buffer over one of a step's tensors. Dimensions go innermost first, and the driver adds the batch.
template <size_t kRank>
struct View {
  glue::Role role;
  halops_dtype type;
  std::array<Dim, kRank> dims;
  int64_t offset = 0;                     // From the tensor's first element, in bytes.
  std::optional<uint64_t> constant = {};  // The bits of every element, in place of the tensor.
};

template <size_t kRank>
View<kRank> constant_view(uint64_t bits, halops_dtype type, const std::array<int64_t, kRank>& extents) {
  View<kRank> view{glue::kSecond, type, {}, 0, bits};
  for (size_t i = 0; i < kRank; ++i) view.dims[i].extent = extents[i];
  return view;
}

// A dense buffer that the plan owns. Copies share it.
struct TableData {
  std::shared_ptr<void> values;
  halops_dtype type = HALOPS_INT32;
  int64_t count = 0;
};

template <typename T>
TableData table_of(std::vector<T> values) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return {{owner, owner->data()}, dtype_of<T>(), static_cast<int64_t>(owner->size())};
}

// Room for a table that is read in whole vectors. A load that straddles two cache lines costs several.
template <typename T>
TableData aligned_table(int64_t count) {
  constexpr std::align_val_t kLine{64};
  const auto release = [](void* values) { ::operator delete(values, kLine); };
  return {{::operator new(count * sizeof(T), kLine), release}, dtype_of<T>(), count};
}

struct List : TableData {};

struct Table : TableData {
  int64_t row_length = 1;
};

// What tells one form's kernels apart, besides their targets. A form leaves unset what it does not vary.
struct Variant {
  halops_dtype input = HALOPS_DTYPE_UNSET;
  halops_dtype output = HALOPS_DTYPE_UNSET;
  halops_dtype weights = HALOPS_DTYPE_UNSET;
  int32_t mode = 0;
  int32_t rank = 0;

  bool operator==(const Variant& other) const {
    return input == other.input && output == other.output && weights == other.weights && mode == other.mode &&
           rank == other.rank;
  }
};

constexpr int bytes_of(halops_dtype dtype) {
  switch (dtype) {
    case HALOPS_INT16:
    case HALOPS_UINT16:
    case HALOPS_FLOAT16:
    case HALOPS_BFLOAT16: return 2;
    case HALOPS_INT32:
    case HALOPS_UINT32:
    case HALOPS_FLOAT32: return 4;
    case HALOPS_INT64:
    case HALOPS_UINT64:
    case HALOPS_FLOAT64: return 8;
    default: return 1;
  }
}

// The least extent of the axis along which a kernel's vectors run, in elements. Each form says which that is.
using LeastExtent = int (*)(int vector_bytes, const Variant& variant);

constexpr int any_extent(int /*vector_bytes*/, const Variant& /*variant*/) { return 0; }

template <int kVectors = 1>
constexpr int vectors_of_input(int vector_bytes, const Variant& variant) {
  return kVectors * vector_bytes / bytes_of(variant.input);
}

constexpr int vector_of_floats(int vector_bytes, const Variant& /*variant*/) { return vector_bytes / 4; }

// For a form whose rows are a whole number of these, in pixels.
constexpr int block_of_pixels(int vector_bytes, const Variant& /*variant*/) { return vector_bytes; }

// One way to compute something, and the generator of the same name.
template <typename FormArguments>
struct Form {
  using Arguments = FormArguments;

  const char* name;
  LeastExtent least_extent;
};

#define HALOPS_FORM(name, Arguments, least_extent) \
  inline constexpr Form<Arguments> name { #name, least_extent }

}  // namespace halops::contracts

#endif
