// What the generators of kernels share.
#ifndef HALOPS_GENERATORS_KERNEL_GENERATOR_H
#define HALOPS_GENERATORS_KERNEL_GENERATOR_H

#include <Halide.h>

#include <string>
#include <vector>

#include "schedules/arm/instructions.h"
#include "schedules/arm/tuning.h"
#include "schedules/cuda/unsigned_division.h"
#include "schedules/x86/tuning.h"
#include "unscheduled.h"

namespace halops::generators {

template <typename Derived>
struct KernelGenerator : Halide::Generator<Derived> {
  // Given apart from the target, so that one ISA's schedules can be compiled for another and tested there.
  Halide::GeneratorParam<int> vector_bytes{"vector_bytes", 16};
  // What the elements of uint16 buffers are. Half types pass as their bits, since a GPU's compiler may lack
  // them.
  Halide::GeneratorParam<Halide::Type> bits16{"bits16", Halide::UInt(16)};
  // If given, the kernel gets these in place of its schedule: see unscheduled.h.
  Halide::GeneratorParam<std::string> estimates{"estimates", ""};

  bool by_hand() const { return estimates.value().empty(); }

  Halide::Type meaning(Halide::Type stored) const {
    return stored == Halide::UInt(16) ? Halide::Type(bits16) : stored;
  }
  Halide::Expr typed(const Halide::Expr& element) const {
    return reinterpret(meaning(element.type()), element);
  }

  bool on_gpu() const { return this->get_target().has_gpu_feature(); }
  bool on_arm() const { return !on_gpu() && this->get_target().arch == Halide::Target::ARM; }

  schedules::cpu::Tuning tuning() const {
    return on_arm() ? schedules::arm::tuning(vector_bytes) : schedules::x86::tuning(vector_bytes);
  }

  // Runs after generate(), which applies each kernel's own schedule.
  void schedule() {
    if (!by_hand()) {
      set_estimates(*this, estimates);
      drop_hints(this->get_pipeline());
      return inline_indexing(this->get_pipeline());
    }
    if (on_gpu()) schedules::cuda::divide_thread_numbers_unsigned(this->get_pipeline());
    if (on_arm()) schedules::arm::select_instructions(this->get_pipeline());
  }
};

// Every buffer starts at index 0. These say what else a kernel may assume of one.
void has_dense_rows(Halide::OutputImageParam buffer);
void has_any_strides(Halide::OutputImageParam buffer);

// The entry of a table that indexes an axis of this extent. The plan keeps it in range.
Halide::Expr index_into(const Halide::Expr& entry, const Halide::Expr& extent);

// `value`, once the CPU has been asked to fetch an element: that of the first lane, in a vector. A schedule's
// prefetch cannot do this where the index is data.
Halide::Expr after_prefetch(const Halide::ImageParam& buffer, const std::vector<Halide::Expr>& index,
                            const Halide::Expr& value);

// How far ahead to ask, in a loop over taps. One load that visits many rows in turn hides them from the CPU's
// own prefetcher.
constexpr int kPrefetchBytes = 512;

// Element 0 of every dimension.
Halide::Expr first_element(const Halide::ImageParam& buffer);

}  // namespace halops::generators

#endif
