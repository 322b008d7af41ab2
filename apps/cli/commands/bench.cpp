// halops bench OP: times the public one-shot call, on files or on inputs made from shapes.
#include <iomanip>
#include <iostream>

#include "commands/commands.h"
#include "commands/race.h"
#include "inputs/inputs.h"
#include "inputs/stand_ins.h"
#include "inputs/synthetic.h"
#include "placement.h"
#include "refusal.h"
#include "size_limits.h"
#include "text.h"

namespace halops::cli {
namespace {

constexpr double kMaxSeconds = 3600;

bool is_shape(const std::string& word) {
  return word.find_first_not_of("0123456789,?- ") == std::string::npos;
}

GridPattern parse_grid_pattern(const std::string& text) {
  const Choices patterns = {{"flow", static_cast<int32_t>(GridPattern::kFlow)},
                            {"scatter", static_cast<int32_t>(GridPattern::kScatter)}};
  return static_cast<GridPattern>(parse_choice("--grid", text, patterns));
}

Seconds parse_duration(const std::string& text) {
  const double seconds = parse_real("--seconds", text);
  if (seconds >= 0 && seconds <= kMaxSeconds) return Seconds(seconds);
  throw UsageError("--seconds has '", text, "', expected 0 to ", kMaxSeconds);
}

// Makes the input that follows those in `inputs`.
Tensor make_input(const Operator& op, const Request& request, const Inputs& inputs, const Shape& shape) {
  const InputKind kind = inputs.next_kind();
  if (kind == InputKind::kImage || kind == InputKind::kFrame) {
    return make_noise(parse_dtype("--dtype", request.dtype.value_or(default_dtype(op))), shape);
  }

  // The makers below rely on a shape that the operator accepts.
  std::vector<Shape> shapes = shapes_of(inputs.tensors());
  shapes.push_back(shape);
  Call(op, inputs.flags()).output_shape(shapes);

  if (kind == InputKind::kTheta) return make_theta(shape);
  const Tensor& image = inputs.tensors().front();
  if (kind == InputKind::kGrid) {
    return make_grid(parse_grid_pattern(request.grid), shape, image.shape,
                     parse_options<halops_grid_sample_options>(inputs.flags()));
  }
  return kind == InputKind::kFilter ? make_filter(image.dtype, shape) : make_noise(image.dtype, shape);
}

Inputs gather_inputs(const Operator& op, const Request& request) {
  check_input_count(op, request);
  Inputs inputs(op, request);
  for (const std::string& word : request.inputs) {
    if (is_shape(word)) {
      inputs.add(make_input(op, request, inputs, parse_shape(word)));
    } else {
      inputs.add_file(word);
    }
  }
  if (const auto stand_in = make_stand_in(request)) inputs.add(*stand_in);
  return inputs;
}

}  // namespace

const char* default_dtype(const Operator& op) { return op.descriptor.takes_frames() ? "uint8" : "float32"; }

void bench_operator(const Operator& op, const Request& request) {
  const Seconds duration = parse_duration(request.seconds);
  const Inputs inputs = gather_inputs(op, request);
  const std::vector<Tensor>& tensors = inputs.tensors();
  const std::vector<Shape> shapes = shapes_of(tensors);
  const Call call(op, inputs.flags());
  const halops_dtype dtype = call.output_dtype(tensors.front().dtype);

  const Shape shape = call.output_shape(shapes);
  size_t bytes_moved = checked_byte_count("the result", dtype, shape);
  for (const Tensor& tensor : tensors) bytes_moved += tensor.byte_count();
  const Tensor result(dtype, shape);
  const Placement placed(op, request.context.target, tensors, result);
  const halops_kernel kernel = call.plan(request.context, placed.inputs(), placed.output()).kernel();

  const auto public_call = [&] {
    if (placed.is_on_gpu()) {
      call.run(request.context, placed.inputs(), placed.output());
      return glue::cuda::wait_for_mirrors();
    }
    // What a caller of the C++ layer pays for: the shape query, the output's allocation, the plan and the
    // run.
    call.run(request.context, placed.inputs(), Tensor(dtype, call.output_shape(shapes)));
  };
  const RaceResult times = race_against_copy(public_call, bytes_moved / 2, duration);

  const int32_t threads = request.context.threads != 0 ? request.context.threads : halops_default_threads();
  std::cout << "op=" << op.name << std::fixed << std::setprecision(4) << " ms=" << times.call.count() * 1e3
            << " copy_ms=" << times.rival.count() * 1e3 << std::setprecision(2)
            << " ratio=" << times.call / times.rival << ' ' << format_kernel(kernel) << " threads=" << threads
            << '\n';
}

}  // namespace halops::cli
