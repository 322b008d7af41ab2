#include "files/input_file.h"

#include <cerrno>
#include <system_error>

#include "refusal.h"

namespace halops::cli {

InputFile::InputFile(const std::filesystem::path& path) {
  std::error_code error;
  const bool regular = std::filesystem::is_regular_file(path, error);
  if (error) throw Refusal(error.message());
  if (!regular) throw Refusal("it is not a regular file");
  stream_.open(path, std::ios::binary);
  if (!stream_) throw Refusal(std::generic_category().message(errno));
  remaining_ = std::filesystem::file_size(path);
}

void InputFile::require(size_t bytes) const {
  if (bytes > remaining_) throw Refusal("it is truncated: ", remaining_, " bytes are left, expected ", bytes);
}

void InputFile::read(void* destination, size_t bytes) {
  require(bytes);
  if (!stream_.read(static_cast<char*>(destination), static_cast<std::streamsize>(bytes))) {
    throw Refusal("reading stopped before the end of the file");
  }
  remaining_ -= bytes;
}

std::string InputFile::read(size_t bytes) {
  std::string text(bytes, '\0');
  read(text.data(), bytes);
  return text;
}

}  // namespace halops::cli
