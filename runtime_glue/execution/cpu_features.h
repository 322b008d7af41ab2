#ifndef HALOPS_EXECUTION_CPU_FEATURES_H
#define HALOPS_EXECUTION_CPU_FEATURES_H

#include "halops/types.h"

namespace halops::glue {

// Whether the CPU has the target's instructions, and the OS saves its registers.
bool cpu_runs(halops_target target);

}  // namespace halops::glue

#endif
