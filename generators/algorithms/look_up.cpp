#include "algorithms/look_up.h"

#include <vector>

#include "tables/vector_groups.h"

namespace halops::algorithms {

using namespace Halide;

LookUp look_up(const Func& windows, const Func& picks, int shuffles) {
  const int element_bytes = windows.type().bytes();
  const int elements = tables::kWindowBytes / element_bytes;
  LookUp stages{windows, Func("vector_of_picks"), Func("picked")};
  stages.picks(x, k) = picks(x, k);

  const Expr byte = cast<int32_t>(cast<uint8_t>(stages.picks(x, k)));
  const std::vector<Var> here = windows.args();
  std::vector<Expr> source(here.begin(), here.end());
  source[0] = x / (tables::kWindowBytes / picks.type().bytes()) * elements + byte / element_bytes % elements;
  source[1] = k / shuffles;
  stages.picked(here) = select(byte == tables::kNoByte, 0,
                               cast(picks.type(), reinterpret(UInt(8 * element_bytes), windows(source))));
  return stages;
}

}  // namespace halops::algorithms
