#include "inputs/frame.h"

#include "refusal.h"

namespace halops::cli {
namespace {

// What OpenCV reads from a 16-bit PNG, and Pillow from one in colour.
void keep_high_bytes(View& pixels) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  pixels.data = pixels.elements<uint8_t>() + 1;
  pixels.dtype = HALOPS_UINT8;
  for (int64_t& stride : pixels.strides) stride *= 2;
}

}  // namespace

Tensor as_frame(const Picture& picture, const std::string& path, const Flags& flags) {
  Tensor frame = picture.pixels;
  if (frame.dtype == HALOPS_UINT16) keep_high_bytes(frame);
  int64_t& channels = frame.shape.extents[2];
  if (picture.is_gray()) {
    channels = 1;
    frame.strides[2] = 0;
  }

  const halops_format format = parse_options<halops_preprocess_options>(flags).format;
  if (format == HALOPS_RGB) channels = 3;  // Repeats gray, or drops alpha.
  if (format == HALOPS_FORMAT_UNSET || format == HALOPS_RGB || (format == HALOPS_GRAY && channels == 1) ||
      (format == HALOPS_RGBA && channels == 4)) {
    return frame;
  }
  throw Refusal("--format has '", flags.at("format"), "', but '", path, "' is ",
                picture.is_gray() ? "a gray" : "an RGB", " picture; leave --format out",
                format == HALOPS_BGR || format == HALOPS_BGRA
                    ? ", and give --out-format=bgr for a model that takes BGR"
                    : "");
}

}  // namespace halops::cli
