#ifndef HALOPS_EXECUTION_CPU_FEATURES_H
#define HALOPS_EXECUTION_CPU_FEATURES_H

#include "execution/targets.h"

namespace halops::glue {

// The instructions that this CPU has, and whose registers the OS saves.
Features cpu_features();

// The bits by which this thread rounds, and flushes denormals.
uint64_t floating_point_mode();

}  // namespace halops::glue

#endif
