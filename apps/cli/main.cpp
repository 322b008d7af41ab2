#include <csignal>
#include <cstdlib>
#include <iostream>
#include <new>

#include "command_line.h"
#include "refusal.h"
#include "text.h"

namespace {

constexpr int kExitUsage = 2;

int refuse(const char* reason, int status) {
  std::cerr << "halops: " << halops::cli::escape_controls(reason) << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  // A write past `ulimit -f` then fails like any other, and its temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    halops::cli::run_command_line(argc, argv);
    return std::cout.flush() ? EXIT_SUCCESS : refuse("cannot write to standard output", EXIT_FAILURE);
  } catch (const halops::cli::UsageError& error) {
    return refuse(error.what(), kExitUsage);
  } catch (const std::bad_alloc&) {
    return refuse("out of memory", EXIT_FAILURE);
  } catch (const std::exception& error) {
    return refuse(error.what(), EXIT_FAILURE);
  }
}
