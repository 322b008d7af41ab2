#ifndef HALOPS_CLI_COMMAND_LINE_H
#define HALOPS_CLI_COMMAND_LINE_H

namespace halops::cli {

// Parses the arguments, then runs the subcommand or prints the help that they ask for.
void run_command_line(int argc, const char* const* argv);

}  // namespace halops::cli

#endif
