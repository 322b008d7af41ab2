#include "files/tensor_file.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "files/input_file.h"
#include "files/npy.h"
#include "files/output_file.h"
#include "refusal.h"
#include "size_limits.h"
#include "text.h"

namespace halops::cli {
namespace {

// Puts the file's name in front of whatever `action` refuses.
template <typename Action>
auto naming_file(const char* verb, const std::string& path, Action action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw Refusal("cannot ", verb, " '", path, "': ", error.what());
  }
}

std::string lowercase_extension(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

std::optional<PictureFormat> picture_format_for(const std::string& path) {
  const std::string extension = lowercase_extension(path);
  if (extension == ".png") return PictureFormat::kPng;
  if (extension == ".jpg" || extension == ".jpeg") return PictureFormat::kJpeg;
  if (extension == ".npy") return std::nullopt;
  throw UsageError("--output has '", path, "', expected a name that ends in .npy, .png, .jpg or .jpeg");
}

bool is_one_picture(const Shape& shape, const std::string& layout) {
  if (layout.empty()) return shape.rank == 2 || shape.rank == 3;
  return layout == "HW" || layout == "HWC" || (layout == "NHWC" && shape[0] == 1);
}

Shape as_hwc(const Shape& shape) {
  if (shape.rank == 2) return {shape[0], shape[1], 1};
  return std::vector<int64_t>(shape.end() - 3, shape.end());
}

}  // namespace

bool is_npy(const std::string& path) { return lowercase_extension(path) == ".npy"; }

Tensor load_npy(const std::string& path, std::string* opaque_type) {
  return naming_file("read", path, [&] {
    InputFile file(path);
    return read_npy(file, opaque_type);
  });
}

Picture load_picture(const std::string& path) {
  return naming_file("read", path, [&] {
    InputFile file(path);
    if (file.remaining() > kMaxPictureFileBytes) {
      throw Refusal("it is past the limit of ", kMaxPictureFileBytes >> 30, " GiB for a picture");
    }
    return decode_picture(file.read(file.remaining()));
  });
}

Destination::Destination(std::string path)
    : path_(std::move(path)), picture_format_(picture_format_for(path_)) {
  naming_file("write", path_, [&] { check_writable(path_); });
}

void Destination::check_holds(halops_dtype dtype, const Shape& shape, const std::string& layout) const {
  naming_file("write", path_, [&] {
    checked_byte_count("the result", dtype, shape);
    if (!picture_format_) return;
    if (!is_one_picture(shape, layout)) {
      throw Refusal("the result is ", format_type(dtype, shape), layout.empty() ? "" : " in ", layout,
                    ", and a picture is HW, HWC, or NHWC with a batch of 1; write a .npy");
    }
    check_encodable(*picture_format_, dtype, as_hwc(shape));
  });
}

void Destination::save(const Tensor& result, const std::optional<Picture>& source,
                       const std::string& opaque_type) const {
  naming_file("write", path_, [&] {
    if (!picture_format_) {
      return replace_file(path_,
                          {npy_header(result, opaque_type), {result.elements<char>(), result.byte_count()}});
    }
    Picture picture = {result, ""};
    static_cast<View&>(picture.pixels) = View(result.data, result.dtype, as_hwc(result.shape));
    if (source) picture.pixels_per_mm = source->pixels_per_mm;
    if (source && source->is_gray() == picture.is_gray()) picture.icc_profile = source->icc_profile;
    replace_file(path_, {encode_picture(*picture_format_, picture)});
  });
}

}  // namespace halops::cli
