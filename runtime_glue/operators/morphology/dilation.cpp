#include "operators/morphology/dilation.h"

#include <algorithm>
#include <cmath>

namespace halops::glue {

int64_t KnownMask::set_count() {
  if (!set_count_)
    set_count_ =
        static_cast<int64_t>(mask_.is_set.size()) - std::count(mask_.is_set.begin(), mask_.is_set.end(), 0);
  return *set_count_;
}

const tables::MaskChain& KnownMask::chain(bool may_scan) {
  std::optional<tables::MaskChain>& chain = chains_[may_scan ? 1 : 0];
  if (!chain) chain = tables::decompose(mask_, may_scan);
  return *chain;
}

std::shared_ptr<KnownMask> KnownMask::transposed() {
  if (transposed_) return transposed_;
  tables::Mask turned{mask_.rows, mask_.columns, std::vector<uint8_t>(mask_.is_set.size())};
  for (int64_t y = 0; y < mask_.rows; ++y) {
    for (int64_t x = 0; x < mask_.columns; ++x)
      turned.is_set[x * mask_.rows + y] = mask_.is_set[y * mask_.columns + x];
  }
  return transposed_ = std::make_shared<KnownMask>(std::move(turned));
}

Dilation Dilation::transposed() const {
  return {input.transposed(),
          output.transposed(),
          filter.transposed(),
          outer,
          y,
          x,
          mask ? mask->transposed() : nullptr,
          erodes,
          pad_value,
          lowest};
}

uint64_t Dilation::flip() const {
  const uint64_t sign = uint64_t{1} << (8 * input.bytes() - 1);
  if (is_floating(input.dtype)) return erodes ? sign : 0;
  return (lowest_value(input.dtype) < 0 ? sign : 0) ^ (erodes ? 2 * sign - 1 : 0);
}

uint64_t Dilation::outside_bits() const {
  if (pad_value) return bits_of(*pad_value, input.dtype);
  return (is_floating(input.dtype) ? bits_of(-HUGE_VAL, input.dtype) : 0) ^ flip();
}

}  // namespace halops::glue
