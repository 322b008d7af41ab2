// halops shape, window, targets and --mappings: answers that need no data.
#include <iomanip>
#include <iostream>

#include "base/layout.h"
#include "commands/commands.h"
#include "inputs/inputs.h"
#include "inputs/stand_ins.h"
#include "refusal.h"
#include "size_limits.h"
#include "text.h"

namespace halops::cli {

void print_shape(const Operator& op, const Request& request) {
  check_input_count(op, request);
  std::vector<Shape> shapes;
  for (const std::string& text : request.inputs) shapes.push_back(parse_shape(text));
  if (const auto stand_in = make_stand_in(request)) shapes.emplace_back(stand_in->shape);
  const Shape output = Call(op, request.flags).output_shape(shapes);
  const std::string mappings = mapping_lines(request, shapes);  // A refusal must come before any output.
  std::cout << format_shape(output) << '\n' << mappings;
}

std::string mapping_lines(const Request& request, const std::vector<Shape>& frames) {
  if (!request.mappings) return "";
  const auto options = parse_options<halops_preprocess_options>(request.flags);
  if (const int64_t images = preprocess_shape(frames, options)[0]; images > kMaxMappings) {
    throw Refusal("the result has ", images, " images, past the limit of ", kMaxMappings, " for --mappings");
  }
  std::string lines;
  for (const halops_mapping& mapping : preprocess_mappings(frames, options))
    lines += format_mapping(mapping) + '\n';
  return lines;
}

void print_window(const Request& request) {
  const Shape shape = parse_shape(request.inputs.front());
  const auto options = parse_options<halops_window_options>(request.flags);
  if (options.layout == nullptr) glue::refuse_likely_channels_last(shape);
  const Window result = window(shape, options);
  std::cout << "pads=" << format_extents(result.pads) << " extents=" << format_extents(result.extents)
            << '\n';
}

void print_targets(const Request& request) {
  const halops_target forced = request.context.target;
  const halops_target chosen = forced == HALOPS_TARGET_AUTO ? halops_default_target() : forced;
  for (halops_target target = HALOPS_TARGET_AUTO + 1; target < HALOPS_TARGET_COUNT; ++target) {
    if (!halops_target_is_built(target)) continue;
    std::cout << std::left << std::setw(8) << halops_target_name(target)
              << (halops_target_is_available(target) ? "available" : "unsupported by this machine")
              << (target == chosen ? " (chosen)" : "") << '\n';
  }
}

}  // namespace halops::cli
