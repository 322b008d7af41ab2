#ifndef HALOPS_CLI_FILES_INPUT_FILE_H
#define HALOPS_CLI_FILES_INPUT_FILE_H

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>

namespace halops::cli {

// A regular file, read from its start. Asking for more than is left is a refusal that calls it truncated.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  size_t remaining() const { return remaining_; }
  // For a reader that wants to know before it allocates.
  void require(size_t bytes) const;
  void read(void* destination, size_t bytes);
  std::string read(size_t bytes);

 private:
  size_t remaining_ = 0;
  std::ifstream stream_;
};

}  // namespace halops::cli

#endif
