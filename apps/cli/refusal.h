// What the command line throws when it cannot do what was asked.
#ifndef HALOPS_CLI_REFUSAL_H
#define HALOPS_CLI_REFUSAL_H

#include <sstream>
#include <stdexcept>
#include <string>

namespace halops::cli {

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

class Refusal : public std::runtime_error {
 public:
  template <typename... Parts>
  explicit Refusal(const Parts&... parts) : std::runtime_error(concat(parts...)) {}
};

// The words on the command line are at fault, whatever the files hold.
class UsageError : public Refusal {
 public:
  using Refusal::Refusal;
};

}  // namespace halops::cli

#endif
