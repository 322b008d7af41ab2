// Tuned resize. Both passes are sums of dense vectors with one weight for all lanes, which needs no gather:
// the pass along y runs on rows as they are, and the pass along x on strips that are transposed for it.
#ifndef HALOPS_SCHEDULES_X86_RESIZE_H
#define HALOPS_SCHEDULES_X86_RESIZE_H

#include "algorithms/resize.h"
#include "schedules/cpu/resize.h"

namespace halops::schedules::x86 {

// Over flat rows (x, y, n). Input rows hold at least `vector_bytes` elements, and output rows a quarter of
// that.
void resize_y_first(algorithms::Pass along_y, algorithms::Pass along_x, const Spacing& columns,
                    int vector_bytes);

// Over flat rows (x, y, n). Output rows hold at least `vector_bytes` elements, and input rows a quarter of
// that.
void resize_x_first(algorithms::Pass along_x, algorithms::Pass along_y, const Spacing& columns,
                    const Spacing& rows, int vector_bytes);

// Over (c, x, y, n), with at least a vector of float32 in c. Nothing is transposed.
void resize_channels(algorithms::Pass along_y, algorithms::Pass along_x, const Spacing& columns,
                     int vector_bytes);

}  // namespace halops::schedules::x86

#endif
