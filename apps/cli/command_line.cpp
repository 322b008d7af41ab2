// The subcommands, their flags and their help. No other file knows CLI11.
#include "command_line.h"

#include <CLI/CLI.hpp>
#include <limits>

#include "commands/commands.h"
#include "inputs/inputs.h"
#include "refusal.h"
#include "text.h"

namespace halops::cli {
namespace {

constexpr const char* kAttributeGroup = "Attributes";

// Breaks help into lines that fit beside the column of flags.
std::string wrap(const std::string& text) {
  constexpr size_t kWidth = 70;
  std::string wrapped = text;
  for (size_t line = 0; wrapped.size() - line > kWidth;) {
    const size_t space = wrapped.rfind(' ', line + kWidth);
    if (space == std::string::npos || space < line) break;
    wrapped[space] = '\n';
    line = space + 1;
  }
  return wrapped;
}

// CLI11 only sorts the words. text.h converts them, so that every flag has one syntax and one kind of
// message.
template <typename Store>
CLI::Option* add_text(CLI::App& app, const std::string& name, const char* type, const std::string& help,
                      Store store) {
  return app.add_option_function<std::string>(name, store, wrap(help))->type_name(type);
}

template <typename Field>
auto store_in(Field& field) {
  return [&field](const std::string& text) { field = text; };
}

halops_target parse_target(const std::string& text) {
  const halops_target target = parse_choice("--target", text, target_choices());
  if (target == HALOPS_TARGET_AUTO || halops_target_is_available(target)) return target;
  throw Refusal("--target has '", text, "', which this ",
                halops_target_is_built(target) ? "machine" : "build", " lacks; see halops targets");
}

int32_t parse_threads(const std::string& text) {
  const int64_t threads = parse_integer("--threads", text);
  if (threads >= 0 && threads <= std::numeric_limits<int32_t>::max()) return static_cast<int32_t>(threads);
  throw UsageError("--threads has '", text, "', expected a count, or 0 for the default");
}

// Every level has these, so that they may stand before or after a subcommand.
void add_common_options(CLI::App& app, Request& request) {
  add_text(app, "--target", "NAME", "the instruction set: " + format_choices(target_choices()) + " [auto]",
           [&request](const std::string& text) { request.context.target = parse_target(text); });
  add_text(app, "--threads", "INT", "the most threads to use [one for each CPU]",
           [&request](const std::string& text) { request.context.threads = parse_threads(text); });
}

const char* type_name(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::kChoice: return "NAME";
    case AttributeKind::kInteger: return "INT";
    case AttributeKind::kNumber: return "NUMBER";
    case AttributeKind::kInts: return "INT,...";
    case AttributeKind::kReals: return "NUMBER,...";
    case AttributeKind::kBoxes: return "L,T,R,B,...";
    default: return "TEXT";
  }
}

void add_attributes(CLI::App& app, const Attributes& attributes, Flags& flags) {
  for (const Attribute& attribute : attributes) {
    const auto store = [&flags, &attribute](const std::string& text) { flags[attribute.name] = text; };
    std::string help = attribute.help;
    if (!attribute.choices.empty()) help += "; one of " + format_choices(attribute.choices);
    if (attribute.kind == AttributeKind::kFlag || attribute.kind == AttributeKind::kSwitch) {
      app.add_flag(flag_name(attribute))->description(wrap(help))->each(store)->group(kAttributeGroup);
    } else {
      add_text(app, flag_name(attribute), type_name(attribute.kind), help, store)->group(kAttributeGroup);
    }
  }
}

CLI::Option* add_input(CLI::App& app, const char* name, const char* type, const char* help,
                       Request& request) {
  return add_text(app, name, type, help,
                  [&request](const std::string& text) { request.inputs.push_back(text); });
}

void add_stand_ins(CLI::App& app, InputKind kind, Request& request) {
  if (kind == InputKind::kTheta) {
    add_text(app, "--theta", "NUMBER,...", "in place of theta: one 2 by 3 or 3 by 4 matrix, row by row",
             store_in(request.theta));
  } else if (kind == InputKind::kFilter) {
    CLI::Option* box =
        add_text(app, "--box", "H,W", "in place of the filter: a full mask", store_in(request.box));
    add_text(app, "--disk", "INT", "in place of the filter: a round mask of this diameter",
             store_in(request.disk))
        ->excludes(box);
  }
}

CLI::App& add_command(CLI::App& parent, const char* name, const char* summary, const std::string& example,
                      Request& request) {
  CLI::App& app = *parent.add_subcommand(name, summary);
  app.footer("Example:\n  halops " + example);
  add_common_options(app, request);
  return app;
}

// One of the three things to do with an operator.
struct Verb {
  const char* prefix;
  const char* input_type;
  const char* Example::*example_inputs;
  void (*action)(const Operator&, const Request&);
};
constexpr Verb kRun = {"", "FILE", &Example::files, run_operator};
constexpr Verb kShape = {"shape ", "SHAPE", &Example::shapes, print_shape};
constexpr Verb kBench = {"bench ", "FILE|SHAPE", &Example::shapes, bench_operator};

std::string example_of(const Verb& verb, const Operator& op) {
  return concat(verb.prefix, op.name, ' ', op.example.*verb.example_inputs, ' ', op.example.flags);
}

CLI::App& add_operator(CLI::App& parent, const Verb& verb, const Operator& op, Request& request) {
  CLI::App& app = add_command(parent, op.name.c_str(), op.descriptor.summary, example_of(verb, op), request);
  for (int i = 0; i < op.descriptor.input_count; ++i) {
    const auto [name, kind] = op.descriptor.inputs[i];
    const InputText text = describe(kind);
    if (kind == InputKind::kFrame) {
      app.add_option(name, request.inputs, text.meaning)->type_name(verb.input_type);
    } else {
      add_input(app, name, verb.input_type, text.meaning, request);
    }
    add_stand_ins(app, kind, request);
  }
  add_attributes(app, op.descriptor.attributes(), request.flags);
  app.callback([&] { verb.action(op, request); });
  return app;
}

void add_mappings(CLI::App& app, const Operator& op, Request& request) {
  if (!op.descriptor.takes_frames()) return;
  app.add_flag("--mappings", request.mappings,
               wrap("print for each image the scales and offsets that take a point back to its frame"));
}

void add_operators(CLI::App& root, Request& request) {
  for (const Operator& op : operators()) {
    CLI::App& app = add_operator(root, kRun, op, request);
    app.group("Operators");
    add_text(app, "-o,--output", "FILE", "the result: .npy, .png, .jpg or .jpeg", store_in(request.output))
        ->required();
    app.add_flag("-v,--verbose", request.verbose, "print the result's shape, and which kernel and ISA ran");
    add_mappings(app, op, request);
  }
}

void add_shape(CLI::App& root, Request& request) {
  CLI::App& shape = add_command(root, "shape", "Print an operator's output shape; ? is an unknown extent",
                                "shape resize '1,3,?,?' --sizes=224,224", request);
  for (const Operator& op : operators()) add_mappings(add_operator(shape, kShape, op, request), op, request);
}

void add_bench(CLI::App& root, Request& request) {
  CLI::App& bench =
      add_command(root, "bench", "Time an operator against a plain copy, on files or on shapes",
                  "bench resize 1080,1920,3 --dtype=uint8 --layout=HWC --sizes=224,224", request);
  for (const Operator& op : operators()) {
    CLI::App& app = add_operator(bench, kBench, op, request);
    add_text(app, "--dtype", "NAME",
             concat("the type of an image that is made from a shape [", default_dtype(op), ']'),
             store_in(request.dtype));
    add_text(app, "--seconds", "NUMBER", "about how long to measure [0.5]", store_in(request.seconds));
    if (op.last_input().kind == InputKind::kGrid) {
      add_text(app, "--grid", "NAME",
               "the pattern of a grid that is made from a shape: flow or scatter [flow]",
               store_in(request.grid));
    }
  }
}

void add_window(CLI::App& root, Request& request) {
  CLI::App& app =
      add_command(root, "window", "Print the pads and output extents of a convolution or a pooling",
                  "window 1,3,224,224 --kernel=7,7 --strides=2,2 --padding=SAME", request);
  add_input(app, "x", "SHAPE", "the input; ? is an unknown extent", request)->required();
  add_attributes(app, attributes_of<halops_window_options>(), request.flags);
  app.callback([&request] { print_window(request); });
}

void add_targets(CLI::App& root, Request& request) {
  add_command(root, "targets", "List the built instruction sets, and mark the chosen one", "targets", request)
      .callback([&request] { print_targets(request); });
}

// CLI11 could require this itself, but would then not name a mistyped subcommand.
void check_complete(const CLI::App& app, const std::string& words) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  if (!chosen.empty()) return check_complete(*chosen.front(), words + " " + chosen.front()->get_name());
  if (!app.get_subcommands({}).empty()) throw UsageError("a subcommand is missing; see ", words, " --help");
}

// The arguments as CLI11 takes them, last first. It would let "--axes=" swallow the next word, so an empty
// value becomes a word of its own.
std::vector<std::string> words_of(int argc, const char* const* argv) {
  std::vector<std::string> words;
  for (int index = argc - 1; index > 0; --index) {
    std::string word = argv[index];
    if (word.rfind("--", 0) == 0 && word.find('=') == word.size() - 1) {
      words.emplace_back();
      word.pop_back();
    }
    words.push_back(word);
  }
  return words;
}

}  // namespace

void run_command_line(int argc, const char* const* argv) {
  Request request;
  CLI::App root("Tensor operators for vision models, on .npy, PNG and JPEG files.", "halops");
  root.require_subcommand(0, 1);
  root.footer(concat("Example:\n  halops ", example_of(kRun, operators().front()),
                     "\n\nEach subcommand has its own --help."));
  root.set_version_flag("--version", concat("halops ", halops_version()), "Print the version and exit");
  add_common_options(root, request);
  add_operators(root, request);
  add_window(root, request);
  add_shape(root, request);
  add_bench(root, request);
  add_targets(root, request);

  try {
    root.parse(words_of(argc, argv));
    check_complete(root, "halops");
  } catch (const CLI::Success& help) {
    root.exit(help);
  } catch (const CLI::ParseError& error) {
    if (const auto rest = root.remaining(); root.get_subcommands().empty() && !rest.empty())
      throw UsageError("'", rest.front(), "' is not a subcommand; see halops --help");
    throw UsageError(error.what());
  }
}

}  // namespace halops::cli
