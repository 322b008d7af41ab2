#include "files/picture.h"

#include <vips/vips.h>

#include <algorithm>
#include <memory>

#include "files/picture_checks.h"
#include "files/shared_library.h"
#include "refusal.h"
#include "size_limits.h"
#include "text.h"

namespace halops::cli {
namespace {

constexpr int kJpegQuality = 95;

// libvips, opened by the first picture. Linking it would bring in a hundred shared libraries at start-up,
// which takes ten times as long as a whole run on small .npy files.
struct Vips : SharedLibrary {
  HALOPS_IMPORT(g_free);
  HALOPS_IMPORT(g_log_set_default_handler);
  HALOPS_IMPORT(g_object_unref);
  HALOPS_IMPORT(vips_autorot);
  HALOPS_IMPORT(vips_copy);
  HALOPS_IMPORT(vips_error_buffer);
  HALOPS_IMPORT(vips_image_get_blob);
  HALOPS_IMPORT(vips_image_get_orientation);
  HALOPS_IMPORT(vips_image_get_typeof);
  HALOPS_IMPORT(vips_image_new_from_buffer);
  HALOPS_IMPORT(vips_image_new_from_memory);
  HALOPS_IMPORT(vips_image_set_blob_copy);
  HALOPS_IMPORT(vips_image_set_int);
  HALOPS_IMPORT(vips_init);
  HALOPS_IMPORT(vips_jpegsave_buffer);
  HALOPS_IMPORT(vips_operation_block_set);
  HALOPS_IMPORT(vips_pngsave_buffer);
  HALOPS_IMPORT(vips_region_fetch);
  HALOPS_IMPORT(vips_region_new);

  Vips() : SharedLibrary("libvips", 42) {
    // Its warnings would add lines to a refusal. check_nothing_is_lost finds those that matter.
    g_log_set_default_handler([](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
    check(vips_init("halops") == 0, "libvips did not start");
    vips_operation_block_set("VipsForeignLoad", TRUE);
    vips_operation_block_set("VipsForeignLoadPng", FALSE);
    vips_operation_block_set("VipsForeignLoadJpeg", FALSE);
  }

  void check(bool succeeded, const char* failure) const {
    if (succeeded) return;
    const std::string errors = vips_error_buffer();
    throw Refusal(failure, errors.empty() ? "" : " (" + errors.substr(0, errors.find('\n')) + ")");
  }
};

const Vips& vips() {
  static const Vips library;
  return library;
}

struct Release {
  void operator()(VipsImage* image) const { vips().g_object_unref(image); }
  void operator()(VipsRegion* region) const { vips().g_object_unref(region); }
  void operator()(void* block) const { vips().g_free(block); }
};
using Image = std::unique_ptr<VipsImage, Release>;
using Region = std::unique_ptr<VipsRegion, Release>;
using Block = std::unique_ptr<void, Release>;

void check_size(int64_t height, int64_t width) {
  if (height > kMaxPictureSide || width > kMaxPictureSide || height * width > kMaxPicturePixels) {
    throw Refusal("the picture is ", width, " by ", height, ", past the limit of ", kMaxPictureSide,
                  " pixels a side and ", kMaxPicturePixels, " in all");
  }
}

// Reads only the header. The rows are decoded when they are asked for, which must be from the top down.
Image open_picture(const std::string& bytes) {
  Image image(vips().vips_image_new_from_buffer(bytes.data(), bytes.size(), "", "fail_on", VIPS_FAIL_ON_ERROR,
                                                "access", VIPS_ACCESS_SEQUENTIAL, nullptr));
  vips().check(image != nullptr, "it is no readable PNG or JPEG, and is not named .npy");
  check_size(image->Ysize, image->Xsize);
  return image;
}

// Pulls the rows on this thread. The thread pool of libvips 8.14 can lose an error in the last rows, and
// then passes a truncated file as whole.
Tensor pixels_of(const Image& image) {
  Tensor pixels(image->BandFmt == VIPS_FORMAT_USHORT ? HALOPS_UINT16 : HALOPS_UINT8,
                {image->Ysize, image->Xsize, image->Bands});
  const Region region(vips().vips_region_new(image.get()));
  char* destination = pixels.elements<char>();
  for (int y = 0; y < image->Ysize; ++y) {
    size_t length = 0;
    const Block row(vips().vips_region_fetch(region.get(), 0, y, image->Xsize, 1, &length));
    vips().check(row != nullptr, "it is truncated or damaged");
    destination = std::copy_n(static_cast<const char*>(row.get()), length, destination);
  }
  return pixels;
}

std::string icc_profile(const Image& image) {
  if (vips().vips_image_get_typeof(image.get(), VIPS_META_ICC_NAME) == 0) return "";
  const void* profile = nullptr;
  size_t length = 0;
  vips().check(vips().vips_image_get_blob(image.get(), VIPS_META_ICC_NAME, &profile, &length) == 0,
               "its colour profile is damaged");
  return {static_cast<const char*>(profile), length};
}

// Ideal inks, as in Pillow. libvips would apply a printing profile.
Tensor cmyk_to_rgb(const Tensor& cmyk) {
  Tensor rgb(HALOPS_UINT8, {cmyk.shape.extents[0], cmyk.shape.extents[1], 3});
  auto* light = rgb.elements<uint8_t>();
  const uint8_t* const end = cmyk.elements<uint8_t>() + cmyk.byte_count();
  for (const uint8_t* inks = cmyk.elements<uint8_t>(); inks != end; inks += 4) {
    for (int c = 0; c < 3; ++c)
      *light++ = static_cast<uint8_t>(((255 - inks[c]) * (255 - inks[3]) + 127) / 255);
  }
  return rgb;
}

VipsInterpretation interpretation_of(const Picture& picture) {
  const bool gray = picture.is_gray();
  if (picture.pixels.dtype == HALOPS_UINT8) return gray ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
  return gray ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
}

// Refers to the picture's pixels.
Image as_image(const Picture& picture) {
  const View& pixels = picture.pixels;
  const auto extent = [&](int axis) { return static_cast<int>(pixels.shape.extents[axis]); };
  const VipsBandFormat format = pixels.dtype == HALOPS_UINT8 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT;
  const Image bands(vips().vips_image_new_from_memory(pixels.data, pixels.byte_count(), extent(1), extent(0),
                                                      extent(2), format));
  VipsImage* image = nullptr;
  vips().check(
      bands && vips().vips_copy(bands.get(), &image, "interpretation", interpretation_of(picture), "xres",
                                picture.pixels_per_mm[0], "yres", picture.pixels_per_mm[1], nullptr) == 0,
      "libvips refused its pixels");
  if (!picture.icc_profile.empty()) {
    vips().vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, picture.icc_profile.data(),
                                    picture.icc_profile.size());
  }
  return Image(image);
}

Tensor turn_upright(const Picture& picture, int exif_orientation) {
  if (exif_orientation == 1) return picture.pixels;
  const Image stored = as_image(picture);
  vips().vips_image_set_int(stored.get(), VIPS_META_ORIENTATION, exif_orientation);
  VipsImage* upright = nullptr;
  vips().check(vips().vips_autorot(stored.get(), &upright, nullptr) == 0, "it cannot be turned upright");
  return pixels_of(Image(upright));
}

}  // namespace

Picture decode_picture(const std::string& bytes) {
  const Image image = open_picture(bytes);
  check_nothing_is_lost(bytes);
  Picture picture = image->Type == VIPS_INTERPRETATION_CMYK ? Picture{cmyk_to_rgb(pixels_of(image)), ""}
                                                            : Picture{pixels_of(image), icc_profile(image)};
  const int orientation = vips().vips_image_get_orientation(image.get());
  picture.pixels = turn_upright(picture, orientation);
  const bool is_transposed = orientation > 4;
  picture.pixels_per_mm =
      is_transposed ? std::array{image->Yres, image->Xres} : std::array{image->Xres, image->Yres};
  return picture;
}

void check_encodable(PictureFormat format, halops_dtype dtype, const Shape& shape) {
  const int64_t channels = shape[2];
  const std::string result = "the result is " + format_type(dtype, shape);
  if ((dtype != HALOPS_UINT8 && dtype != HALOPS_UINT16) || channels < 1 || channels > 4) {
    throw Refusal(result, ", and a picture holds uint8 or uint16 with 1 to 4 channels; write a .npy");
  }
  if (format == PictureFormat::kJpeg && (dtype != HALOPS_UINT8 || channels % 2 == 0)) {
    throw Refusal(result, ", and a JPEG holds neither alpha nor 16 bits; write a .png");
  }
  if (shape[0] == 0 || shape[1] == 0) throw Refusal(result, ", and a picture cannot be empty");
  check_size(shape[0], shape[1]);
}

std::string encode_picture(PictureFormat format, const Picture& picture) {
  const Image image = as_image(picture);
  const int bits = picture.pixels.dtype == HALOPS_UINT8 ? 8 : 16;
  void* bytes = nullptr;
  size_t length = 0;
  const int status =
      format == PictureFormat::kJpeg
          ? vips().vips_jpegsave_buffer(image.get(), &bytes, &length, "Q", kJpegQuality, nullptr)
          : vips().vips_pngsave_buffer(image.get(), &bytes, &length, "bitdepth", bits, "filter",
                                       VIPS_FOREIGN_PNG_FILTER_ALL, nullptr);
  const Block encoded(bytes);
  vips().check(status == 0, "encoding failed");
  return {static_cast<const char*>(encoded.get()), length};
}

}  // namespace halops::cli
