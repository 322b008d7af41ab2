// Every form, for the list of built kernels.
#ifndef HALOPS_CONTRACTS_ALL_H
#define HALOPS_CONTRACTS_ALL_H

#include "contracts/morphology.h"
#include "contracts/moves.h"
#include "contracts/preprocess.h"
#include "contracts/resize.h"
#include "contracts/sample.h"
#include "contracts/staging.h"

#endif
