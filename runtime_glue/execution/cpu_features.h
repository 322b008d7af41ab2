#ifndef HALOPS_EXECUTION_CPU_FEATURES_H
#define HALOPS_EXECUTION_CPU_FEATURES_H

#include "execution/targets.h"

namespace halops::glue {

// The instructions that this CPU has, and whose registers the OS saves.
Features cpu_features();

}  // namespace halops::glue

#endif
