// Gathers the inputs of an operator from a request.
#ifndef HALOPS_CLI_INPUTS_INPUTS_H
#define HALOPS_CLI_INPUTS_INPUTS_H

#include <optional>
#include <string>
#include <vector>

#include "files/picture.h"
#include "flags.h"
#include "operators.h"
#include "request.h"

namespace halops::cli {

struct InputText {
  const char* meaning;
  const char* stand_ins;  // The flags that can replace it, or null.
};
InputText describe(InputKind kind);

// Refuses an input that is missing, or that is given beside its stand-in.
void check_input_count(const Operator& op, const Request& request);

class Inputs {
 public:
  Inputs(const Operator& op, const Request& request) : op_(op), flags_(request.flags) {}

  // Each appends the operator's next input.
  void add(const Tensor& tensor);
  void add_file(const std::string& path);

  InputKind next_kind() const { return op_.kind_of(tensors_.size()); }
  const std::vector<Tensor>& tensors() const { return tensors_; }
  // The request's flags, and those that a picture implies.
  const Flags& flags() const { return flags_; }
  const std::optional<Picture>& picture() const { return picture_; }
  // The .npy type of an image whose elements are carried as bits, or empty.
  const std::string& opaque_type() const { return opaque_type_; }

 private:
  void add_npy(const std::string& path);
  void check_only_moves(const std::string& path) const;

  const Operator& op_;
  Flags flags_;
  std::vector<Tensor> tensors_;
  std::optional<Picture> picture_;
  std::string opaque_type_;
};

}  // namespace halops::cli

#endif
