#include "algorithms/narrowing.h"

#include <vector>

#include "tables/vector_groups.h"

namespace halops::algorithms {

using namespace Halide;

Narrowing narrowed_in_turns(const Func& wide, Type type, int vector_bytes) {
  const int group = tables::kGroupBytes / wide.type().bytes();
  const int groups = 2 * vector_bytes / tables::kGroupBytes;
  std::vector<Expr> lanes(static_cast<size_t>(groups) * group);
  for (int i = 0; i < groups * group; ++i) lanes[i] = tables::in_turns(i / group, groups) * group + i % group;
  const std::vector<Var> here = wide.args();
  std::vector<Expr> source(here.begin(), here.end());
  source.front() = mux(here.front(), lanes);
  Func narrow(wide.name() + "_narrowed");
  narrow(here) = saturating_cast(type, wide(source));
  return {wide, narrow};
}

}  // namespace halops::algorithms
