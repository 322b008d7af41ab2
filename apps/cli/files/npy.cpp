#include "files/npy.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

#include "refusal.h"
#include "size_limits.h"

namespace halops::cli {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are read and written as little-endian");

constexpr std::string_view kMagic = "\x93NUMPY";

struct TypeCode {
  std::string_view code;
  halops_dtype dtype;
};
constexpr std::array<TypeCode, 12> kTypeCodes = {{
    {"b1", HALOPS_BOOL},
    {"i1", HALOPS_INT8},
    {"u1", HALOPS_UINT8},
    {"i2", HALOPS_INT16},
    {"u2", HALOPS_UINT16},
    {"i4", HALOPS_INT32},
    {"u4", HALOPS_UINT32},
    {"i8", HALOPS_INT64},
    {"u8", HALOPS_UINT64},
    {"f2", HALOPS_FLOAT16},
    {"f4", HALOPS_FLOAT32},
    {"f8", HALOPS_FLOAT64},
}};

struct Header {
  std::string descr;
  bool fortran_order;
  std::vector<int64_t> extents;
};

// Parses a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  Header parse() {
    std::optional<std::string> descr;
    std::optional<bool> fortran_order;
    std::optional<std::vector<int64_t>> extents;
    sequence("{", "}", [&] {
      const std::string key = quoted();
      expect(":");
      if (key == "descr") {
        if (accept("[")) throw Refusal("it holds records, expected bools, integers or floats");
        descr = quoted();
      } else if (key == "fortran_order") {
        fortran_order = boolean();
      } else if (key == "shape") {
        extents.emplace();
        sequence("(", ")", [&] { extents->push_back(integer()); });
      } else {
        refuse("descr, fortran_order and shape");
      }
    });
    if (!descr || !fortran_order || !extents) refuse("descr, fortran_order and shape");
    return {*descr, *fortran_order, *extents};
  }

 private:
  [[noreturn]] static void refuse(std::string_view expected) {
    throw Refusal("its header is malformed, expected ", expected);
  }

  void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool accept(std::string_view token) {
    skip_space();
    if (rest_.substr(0, token.size()) != token) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(token);
  }

  template <typename ParseItem>
  void sequence(std::string_view open, std::string_view close, ParseItem parse_item) {
    expect(open);
    while (!accept(close)) {
      parse_item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string quoted() {
    for (const std::string_view quote : {"'", "\""}) {
      if (!accept(quote)) continue;
      std::string text(rest_.substr(0, rest_.find(quote)));
      rest_.remove_prefix(text.size());
      expect(quote);
      return text;
    }
    refuse("a string");
  }

  bool boolean() {
    if (accept("True")) return true;
    if (accept("False")) return false;
    refuse("True or False");
  }

  int64_t integer() {
    skip_space();
    int64_t value = 0;
    const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) refuse("a 64-bit integer");
    rest_.remove_prefix(static_cast<size_t>(stop - rest_.data()));
    accept("L");  // Python 2's long.
    return value;
  }

  std::string_view rest_;
};

Header read_header(InputFile& file) {
  if (file.remaining() < kMagic.size() || file.read(kMagic.size()) != kMagic) {
    throw Refusal("it is not a .npy file");
  }
  std::array<uint8_t, 2> version{};
  file.read(version.data(), version.size());
  const int major = version[0];
  if (major < 1 || major > 3) throw Refusal("it has .npy version ", major, ", expected 1, 2 or 3");

  uint32_t length = 0;
  file.read(&length, major == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
  if (length > kMaxNpyHeaderBytes) {
    throw Refusal("its header has ", length, " bytes, past the limit of ", kMaxNpyHeaderBytes);
  }
  return HeaderParser(file.read(length)).parse();
}

std::string_view without_byte_order(std::string_view descr) {
  return descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
}

halops_dtype dtype_of_code(std::string_view code) {
  for (const TypeCode& type : kTypeCodes) {
    if (code == type.code) return type.dtype;
  }
  return HALOPS_DTYPE_UNSET;
}

// The integer that carries an element of another type. ml_dtypes saves bfloat16 and float8 as V2, V1 or f1.
halops_dtype carrier_of_code(std::string_view code) {
  constexpr size_t kLongestTime = 24;  // Such as M8[ns]. It is written back, so it must stay one short word.
  const bool is_time = (code.substr(0, 2) == "M8" || code.substr(0, 2) == "m8") &&
                       code.size() <= kLongestTime &&
                       code.find_first_not_of("[]0123456789YMWDhmsunpfa") == std::string_view::npos;
  if (code == "c8" || code == "U2" || is_time) return HALOPS_UINT64;
  if (code == "U1") return HALOPS_UINT32;
  if (code == "f1") return HALOPS_UINT8;
  return code.find_first_of("SV") == 0 ? dtype_of_code(concat('u', code.substr(1))) : HALOPS_DTYPE_UNSET;
}

std::string descr_of_dtype(halops_dtype dtype) {
  for (const TypeCode& type : kTypeCodes) {
    if (type.dtype == dtype) return concat(halops_dtype_size(dtype) == 1 ? '|' : '<', type.code);
  }
  throw Refusal("a .npy file cannot hold ", halops_dtype_name(dtype));
}

void swap_bytes(const View& tensor) {
  const size_t width = halops_dtype_size(tensor.dtype);
  char* const end = tensor.elements<char>() + tensor.byte_count();
  for (char* element = tensor.elements<char>(); element != end; element += width) {
    std::reverse(element, element + width);
  }
}

void set_fortran_strides(View& tensor) {
  Shape reversed = tensor.shape;
  std::reverse(reversed.extents, reversed.extents + reversed.rank);
  const View transposed(tensor.data, tensor.dtype, reversed);
  std::reverse_copy(transposed.strides, transposed.strides + reversed.rank, tensor.strides);
}

}  // namespace

Tensor read_npy(InputFile& file, std::string* opaque_type) {
  const Header header = read_header(file);
  const std::string_view code = without_byte_order(header.descr);
  const bool is_opaque = opaque_type != nullptr && carrier_of_code(code) != HALOPS_DTYPE_UNSET;
  const halops_dtype dtype = is_opaque ? carrier_of_code(code) : dtype_of_code(code);
  if (dtype == HALOPS_DTYPE_UNSET) {
    throw Refusal("it holds '", header.descr, "' elements, expected ",
                  opaque_type != nullptr ? "plain ones of 1, 2, 4 or 8 bytes"
                                         : "bools, integers or floats of up to 8 bytes");
  }
  if (is_opaque) *opaque_type = header.descr;
  if (header.extents.size() > HALOPS_MAX_RANK) {
    throw Refusal("it has ", header.extents.size(), " axes, expected at most ", HALOPS_MAX_RANK);
  }
  file.require(checked_byte_count("it", dtype, header.extents));

  Tensor tensor(dtype, header.extents);
  file.read(tensor.data, tensor.byte_count());
  if (header.descr.front() == '>' && !is_opaque) swap_bytes(tensor);
  if (header.fortran_order) set_fortran_strides(tensor);
  return tensor;
}

std::string npy_header(const View& tensor, const std::string& opaque_type) {
  std::string extents;
  for (const int64_t extent : Shape(tensor.shape)) extents += concat(extents.empty() ? "" : ", ", extent);
  if (tensor.shape.rank == 1) extents += ',';
  std::string literal =
      concat("{'descr': '", opaque_type.empty() ? descr_of_dtype(tensor.dtype) : opaque_type,
             "', 'fortran_order': False, 'shape': (", extents, "), }");

  constexpr size_t kPreambleBytes = kMagic.size() + 4;  // The version and the length take two bytes each.
  constexpr size_t kDataAlignment = 64;
  while ((kPreambleBytes + literal.size() + 1) % kDataAlignment != 0) literal += ' ';
  literal += '\n';
  return concat(kMagic, '\1', '\0', static_cast<char>(literal.size() % 256),
                static_cast<char>(literal.size() / 256), literal);
}

}  // namespace halops::cli
