// PNG and JPEG, through libvips. No other file knows that library.
#ifndef HALOPS_CLI_FILES_PICTURE_H
#define HALOPS_CLI_FILES_PICTURE_H

#include <array>
#include <string>

#include "halops/tensor.hpp"

namespace halops::cli {

enum class PictureFormat { kPng, kJpeg };

struct Picture {
  Tensor pixels;  // Dense HWC, uint8 or uint16: gray, gray and alpha, RGB or RGBA.
  std::string icc_profile;
  std::array<double, 2> pixels_per_mm = {72 / 25.4, 72 / 25.4};  // Across and down.

  int64_t channels() const { return pixels.shape.extents[2]; }
  bool is_gray() const { return channels() < 3; }
  bool has_alpha() const { return channels() % 2 == 0; }
};

// The pixels are upright, and otherwise as stored: no gamma or profile is applied.
Picture decode_picture(const std::string& bytes);

// Refuses pixels of this type and HWC shape unless the format holds them all.
void check_encodable(PictureFormat format, halops_dtype dtype, const Shape& shape);
std::string encode_picture(PictureFormat format, const Picture& picture);

}  // namespace halops::cli

#endif
