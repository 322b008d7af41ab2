// What each subcommand does. All of them print to standard output, and throw what they refuse.
#ifndef HALOPS_CLI_COMMANDS_COMMANDS_H
#define HALOPS_CLI_COMMANDS_COMMANDS_H

#include "operators.h"
#include "request.h"

namespace halops::cli {

void run_operator(const Operator& op, const Request& request);
void bench_operator(const Operator& op, const Request& request);
// Of an input that bench makes from a shape.
const char* default_dtype(const Operator& op);

void print_shape(const Operator& op, const Request& request);
void print_window(const Request& request);
void print_targets(const Request& request);

// What --mappings prints: a line for each image of preprocess's result. Empty without that flag.
std::string mapping_lines(const Request& request, const std::vector<Shape>& frames);

}  // namespace halops::cli

#endif
