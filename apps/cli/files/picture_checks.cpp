#include "files/picture_checks.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <vector>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "files/shared_library.h"
#include "refusal.h"

namespace halops::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

// Offsets come from the file, so any may lie past its end.
std::string_view slice(std::string_view bytes, size_t offset, size_t length = std::string_view::npos) {
  return bytes.substr(std::min(offset, bytes.size()), length);
}

bool starts_with(std::string_view bytes, std::string_view start) {
  return bytes.substr(0, start.size()) == start;
}

uint32_t number_in(std::string_view bytes, bool is_big_endian = true) {
  uint32_t number = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    number = number << 8 | static_cast<uint8_t>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  return number;
}

void check_one_frame(const char* kind, uint64_t frames) {
  if (frames <= 1) return;
  throw Refusal("it is ", kind, " of ", frames,
                " frames, and all but one would be lost; save each frame as a picture of its own");
}

uint32_t png_checksum(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
  }
  return ~crc;
}

// libpng refuses damaged rows itself, but only drops a damaged chunk of transparency or orientation.
void check_png(std::string_view file) {
  uint64_t frames = 0;
  bool shows_first_frame = false;  // Otherwise the still picture is one more.
  for (std::string_view rest = slice(file, kPngSignature.size()); !rest.empty();) {
    const size_t length = number_in(slice(rest, 0, 4));
    const std::string_view type = slice(rest, 4, 4);
    if (type == "IDAT") break;
    if (type == "acTL") frames = number_in(slice(rest, 8, 4));
    if (type == "fcTL") shows_first_frame = true;
    if ((type == "tRNS" || type == "eXIf") &&
        png_checksum(slice(rest, 4, 4 + length)) != number_in(slice(rest, 8 + length, 4))) {
      throw Refusal("it is damaged (its ", type, " chunk has a wrong checksum)");
    }
    rest = slice(rest, 12 + length);
  }
  check_one_frame("an animation", frames + (shows_first_frame ? 0 : 1));
}

struct Libjpeg : SharedLibrary {
  Libjpeg() : SharedLibrary("libjpeg", JPEG_LIB_VERSION < 70 ? JPEG_LIB_VERSION : JPEG_LIB_VERSION / 10) {}

  HALOPS_IMPORT(jpeg_CreateDecompress);
  HALOPS_IMPORT(jpeg_destroy_decompress);
  HALOPS_IMPORT(jpeg_mem_src);
  HALOPS_IMPORT(jpeg_read_header);
  HALOPS_IMPORT(jpeg_read_scanlines);
  HALOPS_IMPORT(jpeg_save_markers);
  HALOPS_IMPORT(jpeg_start_decompress);
  HALOPS_IMPORT(jpeg_std_error);
};

const Libjpeg& libjpeg() {
  static const Libjpeg library;
  return library;
}

// libjpeg only warns when it makes up data. libvips passes on just the first warning, so a harmless one
// would hide the rest, and its own fail_on refuses the harmless ones too.
class Jpeg {
 public:
  explicit Jpeg(std::string_view bytes) : bytes_(bytes) {
    decoder_.client_data = this;
    decoder_.err = libjpeg().jpeg_std_error(&errors_);
    errors_.error_exit = fail;
    errors_.emit_message = [](j_common_ptr decoder, int level) {
      if (level < 0 && !is_harmless(decoder->err->msg_code)) fail(decoder);
    };
  }
  Jpeg(const Jpeg&) = delete;
  Jpeg& operator=(const Jpeg&) = delete;
  ~Jpeg() { libjpeg().jpeg_destroy_decompress(&decoder_); }

  // Each of these two returns false on damage, which damage() then names.
  bool read_header() {
    if (setjmp(on_failure_) != 0) return false;
    libjpeg().jpeg_CreateDecompress(&decoder_, JPEG_LIB_VERSION, sizeof decoder_);
    libjpeg().jpeg_mem_src(&decoder_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
    for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2})
      libjpeg().jpeg_save_markers(&decoder_, marker, 0xffff);
    libjpeg().jpeg_read_header(&decoder_, TRUE);
    return true;
  }

  bool skim_rows() {
    row_.resize(size_t{decoder_.image_width} * decoder_.num_components);
    decoder_.scale_denom = 8;  // Every code is still read, but little is computed.
    if (setjmp(on_failure_) != 0) return false;
    libjpeg().jpeg_start_decompress(&decoder_);
    JSAMPROW row = row_.data();
    while (decoder_.output_scanline < decoder_.output_height)
      libjpeg().jpeg_read_scanlines(&decoder_, &row, 1);
    return true;
  }

  const char* damage() const { return damage_.data(); }

  bool is_smaller_than(const Jpeg& other) const {
    return decoder_.image_width < other.decoder_.image_width &&
           decoder_.image_height < other.decoder_.image_height;
  }

  // The APP1 and APP2 segments, until the rows are read.
  std::vector<std::string_view> metadata() const {
    std::vector<std::string_view> segments;
    for (jpeg_saved_marker_ptr marker = decoder_.marker_list; marker != nullptr; marker = marker->next)
      segments.emplace_back(reinterpret_cast<const char*>(marker->data), marker->data_length);
    return segments;
  }

 private:
  // An early end of the file is left to libvips. If it costs rows, another warning follows here too.
  static bool is_harmless(int warning) {
    return warning == JWRN_EXTRANEOUS_DATA || warning == JWRN_JFIF_MAJOR || warning == JWRN_ADOBE_XFORM ||
           warning == JWRN_NOT_SEQUENTIAL || warning == JWRN_JPEG_EOF;
  }

  [[noreturn]] static void fail(j_common_ptr decoder) {
    Jpeg& jpeg = *static_cast<Jpeg*>(decoder->client_data);
    decoder->err->format_message(decoder, jpeg.damage_.data());
    std::longjmp(jpeg.on_failure_, 1);
  }

  std::string_view bytes_;
  jpeg_decompress_struct decoder_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf on_failure_{};
  std::array<char, JMSG_LENGTH_MAX> damage_{};
  std::vector<JSAMPLE> row_;
};

// By the names of Ultra HDR, of ISO 21496-1, and of Apple's gain maps, depth maps and mattes.
bool is_auxiliary(const Jpeg& image) {
  for (const std::string_view segment : image.metadata()) {
    for (const char* name : {"hdrgm:", "urn:iso:std:iso:ts:21496", "AuxiliaryImageType"}) {
      if (segment.find(name) != std::string_view::npos) return true;
    }
  }
  return false;
}

// Whether a further image of a multi-picture file stands by itself, rather than serving the first.
bool is_frame(uint32_t attributes, std::string_view bytes, const Jpeg& first) {
  constexpr uint32_t kUndefined = 0;
  constexpr uint32_t kMultiFrame = 2;
  constexpr uint32_t kPrimary = 3;
  Jpeg image(bytes);
  if (!image.read_header()) return false;  // Editors drop the images, and keep the index.
  const uint32_t kind = attributes >> 16 & 0xff;
  // Pillow's frames have no stated kind, and nor have phones' gain maps.
  if (kind == kUndefined) return !image.is_smaller_than(first) && !is_auxiliary(image);
  return kind == kMultiFrame || kind == kPrimary;
}

// The index of a multi-picture file is a TIFF directory, and its offsets count from its own start.
uint64_t count_frames(std::string_view index, const Jpeg& first) {
  constexpr uint32_t kEntriesTag = 0xb002;
  constexpr size_t kTagBytes = 12;
  constexpr size_t kEntryBytes = 16;
  constexpr size_t kMostIndexBytes = 0xffff;
  const auto number = [&](size_t offset, size_t width) {
    return size_t{
        number_in(slice(index.substr(0, kMostIndexBytes), offset, width), starts_with(index, "MM"))};
  };
  const size_t directory = number(4, 4);
  for (size_t i = 0; i < number(directory, 2); ++i) {
    const size_t tag = directory + 2 + i * kTagBytes;
    if (number(tag, 2) != kEntriesTag) continue;
    const size_t entries = number(tag + 8, 4);
    const size_t end = std::min(entries + number(tag + 4, 4), kMostIndexBytes);
    uint64_t frames = 1;
    for (size_t entry = entries + kEntryBytes; entry < end; entry += kEntryBytes) {
      if (is_frame(number(entry, 4), slice(index, number(entry + 8, 4)), first)) ++frames;
    }
    return frames;
  }
  return 1;
}

void check_jpeg(std::string_view file) {
  constexpr std::string_view kIndexName = "MPF\0"sv;
  Jpeg jpeg(file);
  if (!jpeg.read_header()) throw Refusal("it is damaged (", jpeg.damage(), ")");
  const std::vector<std::string_view> segments = jpeg.metadata();
  const auto index = std::find_if(segments.begin(), segments.end(),
                                  [&](std::string_view segment) { return starts_with(segment, kIndexName); });
  if (index != segments.end()) {
    check_one_frame("a multi-picture JPEG",
                    count_frames(slice(file, file.find(*index) + kIndexName.size()), jpeg));
  }
  if (!jpeg.skim_rows()) throw Refusal("it is truncated or damaged (", jpeg.damage(), ")");
}

}  // namespace

void check_nothing_is_lost(std::string_view file) {
  return starts_with(file, kPngSignature) ? check_png(file) : check_jpeg(file);
}

}  // namespace halops::cli
