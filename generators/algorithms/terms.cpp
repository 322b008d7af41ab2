#include "algorithms/terms.h"

namespace halops::algorithms {

using namespace Halide;

namespace {

Func windows_of(const Func& rows, const Terms& terms) {
  const int elements = terms.shape.window_elements();
  std::vector<Expr> groups(terms.shape.groups());
  for (int group = 0; group < terms.shape.groups(); ++group)
    groups[terms.shape.place_of(group)] = select(terms.shares_windows, group / 2 * 2, group);
  Func windows("windows");
  windows(x, k, y, n) = rows(terms.start(mux(x / elements, groups), k) + x % elements, y, n);
  return windows;
}

Expr value_of(const Expr& word, Type element) {
  if (element.is_float()) return reinterpret(element, cast(UInt(element.bits()), word));
  return reinterpret(Int(word.type().bits()), word);
}

}  // namespace

TermPass filter_by_terms(const Func& rows, const Terms& terms, const PassArithmetic& arithmetic) {
  const RDom tap(0, terms.shape.taps_to_sum(), 0, terms.shape.shuffles, 0, terms.count, "term");
  TermPass pass{look_up(windows_of(rows, terms), terms.pick, terms.shape.shuffles),
                {},
                Func("term_sums"),
                tap.x,
                tap.y,
                tap.z,
                Func("along_x")};

  const Expr index = x * terms.shape.taps_to_sum() + tap.x;
  const Expr shuffle = (z * terms.count + tap.z) * terms.shape.shuffles + tap.y;
  const bool has_halves = terms.weights.size() == 2;
  const Expr low = terms.weights.front()(index, shuffle);
  const Expr weight = has_halves ? select(c == 0, low, terms.weights.back()(index, shuffle)) : low;
  const Expr value = cast(weight.type(), value_of(pass.look_up.picked(index, shuffle, y, n), rows.type()));
  const Expr product = weight.type().is_float() ? value * weight : widening_mul(value, weight);
  pass.sums(x, z, c, y, n) = cast(product.type(), select(c == 0, arithmetic.start, 0));
  pass.sums(x, z, c, y, n) += product;

  const auto sum = [&](int half) { return pass.sums(x, z, half, y, n); };
  Func steps = lambda(x, z, y, n, sum(0));
  Conversion finish = arithmetic.finish;
  if (!weight.type().is_float()) {
    // The high half alone may overflow, and unsigned numbers wrap.
    const Expr whole =
        has_halves ? cast<int32_t>(cast<uint32_t>(sum(0)) + (cast<uint32_t>(sum(1)) << 16)) : Expr(sum(0));
    Func wide("wide_sums");
    wide(x, z, y, n) = whole >> arithmetic.dropped_bits;
    pass.narrowing = narrowed_in_turns(wide, Int(16), terms.shape.vector_bytes);
    steps = pass.narrowing->narrow;
    finish = arithmetic.after_narrowing;
  }
  pass.result(x, y, n) = finish(steps(x % terms.shape.sums(), x / terms.shape.sums(), y, n));
  return pass;
}

}  // namespace halops::algorithms
