#include "kernels/common/kernel_generator.h"

namespace halops::generators {

using namespace Halide;

void has_dense_rows(OutputImageParam buffer) {
  for (int i = 0; i < buffer.dimensions(); ++i) buffer.dim(i).set_min(0);
}

void has_any_strides(OutputImageParam buffer) {
  has_dense_rows(buffer);
  buffer.dim(0).set_stride(Expr());
}

void has_rows_of(OutputImageParam table, int length) {
  has_dense_rows(table);
  table.dim(0).set_extent(length).dim(1).set_stride(length);
}

Expr index_into(const Expr& entry, const Expr& extent) {
  return unsafe_promise_clamped(entry, 0, extent - 1);
}

Expr after_prefetch(const ImageParam& buffer, const std::vector<Expr>& index, const Expr& value) {
  using Internal::Call;
  Expr offset = 0;
  for (int i = 0; i < buffer.dimensions(); ++i) offset += index[i] * buffer.dim(i).stride();
  const Expr base = Internal::Variable::make(Handle(), buffer.name(), buffer.parameter());
  const Expr prefetch = Call::make(buffer.type(), Call::prefetch, {base, offset, 1, 1}, Call::Intrinsic);
  return value - cast(value.type(), prefetch);  // It evaluates to 0, and even -0 less 0 is -0.
}

Expr first_element(const ImageParam& buffer) { return buffer(std::vector<Expr>(buffer.dimensions(), 0)); }

Expr listed_row(const ImageParam& rows, const Expr& y) {
  has_dense_rows(rows);
  // Even an empty list has an element at its address, which is read and not used.
  const Expr count = rows.dim(0).extent();
  return select(count > 0, rows(index_into(select(count > 0, y, 0), count)), y);
}

}  // namespace halops::generators
