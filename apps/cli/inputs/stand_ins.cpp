#include "inputs/stand_ins.h"

#include <algorithm>

#include "refusal.h"
#include "size_limits.h"
#include "text.h"

namespace halops::cli {
namespace {

Tensor full_mask(const char* flag, int64_t height, int64_t width) {
  if (height < 1 || width < 1 || height > kMaxMaskElements / width) {
    throw UsageError(flag, " asks for a mask of ", height, " by ", width,
                     ", expected positive extents and at most ", kMaxMaskElements, " elements");
  }
  Tensor mask(HALOPS_BOOL, {height, width});
  std::fill_n(mask.elements<bool>(), height * width, true);
  return mask;
}

Tensor box_mask(const std::string& text) {
  const std::vector<int64_t> sides = parse_integers("--box", text);
  if (sides.empty() || sides.size() > 2) throw UsageError("--box has '", text, "', expected height,width");
  return full_mask("--box", sides.front(), sides.back());
}

// The pixels whose centres lie in the inscribed circle. Distances are in half pixels, to keep them whole.
Tensor disk_mask(const std::string& text) {
  const int64_t diameter = parse_integer("--disk", text);
  Tensor mask = full_mask("--disk", diameter, diameter);
  bool* element = mask.elements<bool>();
  for (int64_t y = 1 - diameter; y < diameter; y += 2) {
    for (int64_t x = 1 - diameter; x < diameter; x += 2) *element++ = x * x + y * y <= diameter * diameter;
  }
  return mask;
}

Tensor theta_matrix(const std::string& text) {
  const std::vector<double> entries = parse_reals("--theta", text);
  if (entries.size() != 6 && entries.size() != 12) {
    throw UsageError("--theta has ", entries.size(), " entries, expected 6 (2 by 3) or 12 (3 by 4)");
  }
  const int64_t rows = entries.size() == 6 ? 2 : 3;
  Tensor theta(HALOPS_FLOAT32, {1, rows, rows + 1});
  std::copy(entries.begin(), entries.end(), theta.elements<float>());
  return theta;
}

}  // namespace

std::optional<Tensor> make_stand_in(const Request& request) {
  if (request.box) return box_mask(*request.box);
  if (request.disk) return disk_mask(*request.disk);
  if (request.theta) return theta_matrix(*request.theta);
  return std::nullopt;
}

}  // namespace halops::cli
