// What the generators of kernels share. Each has the name and the arguments of a form in contracts/.
#ifndef HALOPS_KERNELS_COMMON_KERNEL_GENERATOR_H
#define HALOPS_KERNELS_COMMON_KERNEL_GENERATOR_H

#include <Halide.h>

#include <string>
#include <vector>

#include "contracts/arguments.h"
#include "kernels/common/short_checks.h"
#include "kernels/common/types.h"
#include "kernels/common/unscheduled.h"
#include "schedules/arm/instructions.h"
#include "schedules/arm/tuning.h"
#include "schedules/cuda/unsigned_division.h"
#include "schedules/x86/tuning.h"

namespace halops::generators {

// A generator says what it computes in define(), and how in schedule_cpu() or schedule_gpu(). Where a CPU's
// schedule needs stages of its own, such as transposed strips, define_plainly() does without them.
template <typename Derived>
struct KernelGenerator : Halide::Generator<Derived> {
  // A contracts::Variant.
  Halide::GeneratorParam<Halide::Type> from{"from", Halide::UInt(8)}, to{"to", Halide::UInt(8)},
      weights_type{"weights_type", Halide::Float(32)};
  Halide::GeneratorParam<int> variant_mode{"variant_mode", 0}, rank{"rank", 2};

  // Given apart from the target, so that one ISA's schedules can be compiled for another and tested there.
  Halide::GeneratorParam<int> vector_bytes{"vector_bytes", 16};
  // If given, the kernel gets these in place of its schedule: see unscheduled.h.
  Halide::GeneratorParam<std::string> estimates{"estimates", ""};

  contracts::Variant variant() const {
    return {dtype_of(from), dtype_of(to), dtype_of(weights_type), variant_mode, rank};
  }

  // An element of the input, which a half type passes as its bits.
  Halide::Expr typed(const Halide::Expr& element) const { return reinterpret(from, element); }

  schedules::cpu::Tuning tuning() const {
    return is_arm() ? schedules::arm::tuning(vector_bytes) : schedules::x86::tuning(vector_bytes);
  }

  void define_plainly() { self().define(); }
  void define_for_gpu() { self().define_plainly(); }
  void schedule_cpu() { _halide_user_assert(false) << "this form has no schedule for a CPU"; }
  void schedule_gpu() { _halide_user_assert(false) << "this form has no schedule for a GPU"; }

  void generate() {
    if (!estimates.value().empty()) return self().define_plainly();
    return this->get_target().has_gpu_feature() ? self().define_for_gpu() : self().define();
  }

  void schedule() {
    const Halide::Pipeline pipeline = this->get_pipeline();
    if (!estimates.value().empty()) {
      set_estimates(*this, estimates);
      drop_hints(pipeline);
      return inline_indexing(pipeline);
    }
    shorten_checks(pipeline);
    if (this->get_target().has_gpu_feature()) {
      self().schedule_gpu();
      return schedules::cuda::divide_thread_numbers_unsigned(pipeline);
    }
    self().schedule_cpu();
    if (is_arm()) schedules::arm::select_instructions(pipeline);
  }

 private:
  Derived& self() { return static_cast<Derived&>(*this); }
  bool is_arm() const {
    return !this->get_target().has_gpu_feature() && this->get_target().arch == Halide::Target::ARM;
  }
};

// Every buffer starts at index 0. These say what else a kernel may assume of one.
void has_dense_rows(Halide::OutputImageParam buffer);
void has_any_strides(Halide::OutputImageParam buffer);
void has_rows_of(Halide::OutputImageParam table, int length);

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

// The input row of output row y, by a list that may be empty: see contracts/staging.h.
Halide::Expr listed_row(const Halide::ImageParam& rows, const Halide::Expr& y);

}  // namespace halops::generators

#endif
