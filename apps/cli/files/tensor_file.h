// Tensors in files. The name's extension, in either case, tells a .npy file from a picture.
#ifndef HALOPS_CLI_FILES_TENSOR_FILE_H
#define HALOPS_CLI_FILES_TENSOR_FILE_H

#include <optional>
#include <string>

#include "files/picture.h"
#include "halops/tensor.hpp"

namespace halops::cli {

bool is_npy(const std::string& path);
// See read_npy for `opaque_type`.
Tensor load_npy(const std::string& path, std::string* opaque_type = nullptr);
Picture load_picture(const std::string& path);

// The file for a result. Everything that can be refused ahead of the computation is refused by the
// constructor and by check_holds.
class Destination {
 public:
  explicit Destination(std::string path);

  bool is_picture() const { return picture_format_.has_value(); }

  // `layout` is empty if none was given.
  void check_holds(halops_dtype dtype, const Shape& shape, const std::string& layout) const;
  // `source` is the picture that the result was made from, if any.
  void save(const Tensor& result, const std::optional<Picture>& source,
            const std::string& opaque_type = "") const;

 private:
  std::string path_;
  std::optional<PictureFormat> picture_format_;
};

}  // namespace halops::cli

#endif
