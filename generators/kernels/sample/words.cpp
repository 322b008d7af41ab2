#include "kernels/sample/words.h"

#include <vector>

#include "kernels/sample/inputs.h"
#include "tables/vector_groups.h"

namespace halops::generators {

using namespace Halide;
using namespace algorithms;

namespace {

constexpr int kLaneBytes = 4;
constexpr int kWidestWord = 8;

}  // namespace

PatchWords::PatchWords(const Load& load, int elements, const std::string& name)
    : type_(load(0).type()), elements_(elements), to_word_(kWidestWord / type_.bytes()) {
  stages.come_in_groups = elements * type_.bytes() % tables::kGroupBytes == 0;
  if (stages.come_in_groups) to_word_ = kLaneBytes / type_.bytes();
  while (to_word_ > elements) to_word_ /= 2;
  std::vector<Expr> parts(to_word_);
  for (int i = 0; i < to_word_; ++i) parts[i] = load(first_of(px) + i);
  stages.words = patch_of(reinterpret(UInt(to_word_ * type_.bits()), concat_bits(parts)), name);
  if (stages.words.type().bytes() < kWidestWord) return;
  stages.halves = patch_of(extract_bits<uint32_t>(stages.words(px / 2, py, pz, c, x, y, z, n), px % 2 * 32),
                           name + "_halves");
}

int PatchWords::rounded_up(int elements, Type type) {
  const int bytes = elements * type.bytes();
  const int word = bytes <= kLaneBytes ? kLaneBytes : kWidestWord;
  return bytes > kWidestWord ? elements : word / type.bytes();
}

Expr PatchWords::first_of(const Expr& word) const {
  return elements_ % to_word_ == 0 ? word * to_word_ : min(word * to_word_, elements_ - to_word_);
}

Expr PatchWords::element(const Expr& place, const Expr& plane) const {
  const Expr word = place / to_word_;
  const Expr byte = (place - first_of(word)) * type_.bytes();
  const Expr lane = stages.halves.defined()
                        ? stages.halves(2 * word + byte / kLaneBytes, py, pz, plane, x, y, z, n)
                        : cast<uint32_t>(stages.words(word, py, pz, plane, x, y, z, n));
  if (type_.bytes() == kLaneBytes) return reinterpret(type_, lane);
  return cast<int32_t>(lane >> cast<uint32_t>(byte % kLaneBytes * 8) & UINT8_MAX);
}

}  // namespace halops::generators
