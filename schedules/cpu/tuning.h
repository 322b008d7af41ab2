// What differs between the CPUs' schedules. schedules/x86/ and schedules/arm/ each fill one in.
#ifndef HALOPS_SCHEDULES_CPU_TUNING_H
#define HALOPS_SCHEDULES_CPU_TUNING_H

namespace halops::schedules::cpu {

// Each `growth` multiplies a Group of vectors that run side by side.
struct Tuning {
  int vector_bytes;
  bool interleaves_in_registers;  // For want of a store that interleaves vectors.

  struct Resize {
    bool shuffles_by_table;  // If not, a term is many instructions, and is not worth unrolling.
  } resize;

  struct Sample {
    int channel_vectors;  // The most that share one pixel's weights.
    int grid_growth;      // Of affine_grid's rows.
  } sample;

  struct Morphology {
    int weighted_rows;     // How many flat rows share a load of weights.
    bool negates_at_taps;  // Erosion multiplies floats by its sign at each tap, and not once as they are
                           // staged.
    int flat_growth;       // Of a mask's maxima.
  } morphology;

  struct Moves {
    int lanes_growth;  // Of the rows that are interleaved or taken apart.
  } moves;
};

}  // namespace halops::schedules::cpu

#endif
