// halops OP: from files to a file.
#include <algorithm>
#include <iostream>

#include "base/huge_pages.h"
#include "commands/commands.h"
#include "commands/preview.h"
#include "files/tensor_file.h"
#include "inputs/inputs.h"
#include "inputs/stand_ins.h"
#include "placement.h"
#include "refusal.h"
#include "text.h"

namespace halops::cli {

namespace {

// Empty where nothing says what the axes are.
std::string layout_of(const Operator& op, const Flags& flags, int rank) {
  if (const auto given = flags.find("layout"); given != flags.end()) return given->second;
  return rank == 3 && op.descriptor.attribute("layout") != nullptr ? "NCW" : "";
}

}  // namespace

void run_operator(const Operator& op, const Request& request) {
  check_input_count(op, request);
  static_cast<void>(Call(op, request.flags));  // Refuses a mistyped flag before a large file is read.
  const Destination destination(request.output);

  Inputs inputs(op, request);
  for (const std::string& path : request.inputs) inputs.add_file(path);
  if (const auto stand_in = make_stand_in(request)) inputs.add(*stand_in);
  const std::vector<Tensor>& tensors = inputs.tensors();

  if (!inputs.opaque_type().empty() && destination.is_picture()) {
    throw Refusal("a picture cannot hold '", inputs.opaque_type(), "' elements; write a .npy");
  }

  const Call call(op, inputs.flags());
  const Shape shape = call.output_shape(shapes_of(tensors));
  if (std::count(shape.begin(), shape.end(), HALOPS_UNKNOWN) > 0) {
    throw Refusal("--sizes has '", request.flags.at("sizes"), "', expected known extents");
  }
  const halops_dtype dtype = call.output_dtype(tensors.front().dtype);
  const bool is_preview = op.descriptor.takes_frames() && destination.is_picture();
  if (is_preview) {
    destination.check_holds(dtype, preview_shape(dtype, shape, inputs.flags()), "HWC");
  } else {
    destination.check_holds(dtype, shape, layout_of(op, inputs.flags(), shape.rank));
  }
  const std::string mappings = mapping_lines(request, shapes_of(tensors));

  const Tensor result(dtype, shape);
  glue::ask_for_huge_pages(result.data, result.byte_count());
  const Placement placed(op, request.context.target, tensors, result);
  const Plan plan = call.plan(request.context, placed.inputs(), placed.output());
  plan.run(placed.inputs(), placed.output(), request.context);
  placed.fetch();
  destination.save(is_preview ? preview_of(result, inputs.flags()) : result, inputs.picture(),
                   inputs.opaque_type());
  if (request.verbose) {
    std::cout << "output=" << format_type(dtype, shape) << ' ' << format_kernel(plan.kernel()) << '\n';
  }
  std::cout << mappings;
}

}  // namespace halops::cli
