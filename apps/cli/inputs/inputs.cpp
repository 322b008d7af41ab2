#include "inputs/inputs.h"

#include "files/tensor_file.h"
#include "inputs/convert.h"
#include "inputs/frame.h"
#include "refusal.h"

namespace halops::cli {
namespace {

// Only Pillow knows of alpha. The library's default misses its 16-bit pictures, and those with no `like`.
bool heeds_alpha(const Flags& flags) {
  const auto like = flags.find("like");
  return like == flags.end() || like->second.rfind("pillow", 0) == 0;
}

}  // namespace

InputText describe(InputKind kind) {
  switch (kind) {
    case InputKind::kGrid: return {"the positions to sample, as N,H,W,2 or N,D,H,W,3", nullptr};
    case InputKind::kTheta: return {"the affine maps, as N,2,3 or N,3,4", "--theta"};
    case InputKind::kFilter: return {"a mask of rank 2, or weights of rank 3", "--box or --disk"};
    case InputKind::kPadValue: return {"one element, in place of --value (optional)", nullptr};
    case InputKind::kFrame: return {"one or more, of uint8 and of any sizes", nullptr};
    case InputKind::kImage: break;
  }
  return {"the input", nullptr};
}

void check_input_count(const Operator& op, const Request& request) {
  if (op.descriptor.takes_frames() && !request.inputs.empty()) return;
  const size_t count = request.inputs.size() + (request.box || request.disk || request.theta ? 1 : 0);
  if (count > static_cast<size_t>(op.descriptor.input_count)) {
    const glue::Input& last = op.last_input();
    throw UsageError(op.name, " has its ", last.name, " twice: as '", request.inputs.back(), "' and by ",
                     describe(last.kind).stand_ins);
  }
  if (count >= static_cast<size_t>(op.descriptor.least_inputs())) return;
  const glue::Input& missing = op.descriptor.input(request.inputs.size());
  const InputText text = describe(missing.kind);
  throw UsageError(op.name, " needs its ", missing.name, ": ", text.meaning,
                   text.stand_ins != nullptr ? concat("; or give ", text.stand_ins) : "");
}

void Inputs::add(const Tensor& tensor) {
  const halops_dtype image_dtype = tensors_.empty() ? tensor.dtype : tensors_.front().dtype;
  tensors_.push_back(convert_for_kind(next_kind(), tensor, image_dtype));
}

void Inputs::add_file(const std::string& path) {
  const InputKind kind = next_kind();
  if (is_npy(path) || (kind != InputKind::kImage && kind != InputKind::kFrame)) return add_npy(path);
  picture_ = load_picture(path);
  if (kind == InputKind::kFrame) return add(as_frame(*picture_, path, flags_));
  add(picture_->pixels);
  // These yield to flags that were given, and an operator reads only those that it has.
  flags_.insert({{"layout", "HWC"}, {"axes", "0,1"}});
  if (picture_->has_alpha() && heeds_alpha(flags_)) flags_.emplace("alpha", "true");
}

void Inputs::add_npy(const std::string& path) {
  const InputKind kind = next_kind();
  if (kind != InputKind::kImage && kind != InputKind::kPadValue) return add(load_npy(path));
  std::string type;
  const Tensor tensor = load_npy(path, &type);
  if (kind == InputKind::kImage) {
    opaque_type_ = type;
    if (!type.empty()) check_only_moves(path);
  } else if (type != opaque_type_) {
    const auto name = [](const std::string& opaque) { return opaque.empty() ? "real" : "'" + opaque + "'"; };
    throw Refusal("'", path, "' holds ", name(type), " elements, expected ", name(opaque_type_),
                  " ones as x has");
  }
  add(tensor);
}

void Inputs::check_only_moves(const std::string& path) const {
  const std::string cause =
      concat("'", path, "' holds '", opaque_type_, "' elements, which can only be moved");
  if (!Call(op_, flags_).only_moves()) {
    throw Refusal(cause, ": by pad, depth-to-space, space-to-depth or --mode=nearest");
  }
  for (const Attribute& attribute : op_.descriptor.attributes()) {
    const std::string_view name = attribute.name;
    const bool needs_numbers =
        name == "value" || name == "fill" || name == "extrapolation_value" || name == "out_dtype";
    if (needs_numbers && flags_.count(attribute.name) != 0)
      throw Refusal(cause, "; leave ", flag_name(attribute), " out");
  }
}

}  // namespace halops::cli
