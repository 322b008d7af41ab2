// What each subcommand does. All of them print to standard output, and throw what they refuse.
#ifndef HALOPS_CLI_COMMANDS_COMMANDS_H
#define HALOPS_CLI_COMMANDS_COMMANDS_H

#include "operators.h"
#include "request.h"

namespace halops::cli {

void run_operator(const Operator& op, const Request& request);
void bench_operator(const Operator& op, const Request& request);

void print_shape(const Operator& op, const Request& request);
void print_window(const Request& request);
void print_targets(const Request& request);

}  // namespace halops::cli

#endif
