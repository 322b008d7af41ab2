// What the user typed, sorted by meaning and still as text.
#ifndef HALOPS_CLI_REQUEST_H
#define HALOPS_CLI_REQUEST_H

#include <optional>
#include <string>
#include <vector>

#include "flags.h"
#include "halops/halops.hpp"

namespace halops::cli {

struct Request {
  Context context;
  std::vector<std::string> inputs;  // Files or shapes.
  Flags flags;

  // Each stands in for an operator's last input.
  std::optional<std::string> box;
  std::optional<std::string> disk;
  std::optional<std::string> theta;

  std::string output;
  bool verbose = false;
  bool mappings = false;

  // For bench.
  std::optional<std::string> dtype;
  std::string grid = "flow";
  std::string seconds = "0.5";
};

}  // namespace halops::cli

#endif
