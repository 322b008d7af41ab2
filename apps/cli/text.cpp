#include "text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>

#include "refusal.h"

namespace halops::cli {
namespace {

[[noreturn]] void refuse(std::string_view what, std::string_view text, std::string_view expected) {
  throw UsageError(what, " has '", text, "', expected ", expected);
}

template <typename T>
std::optional<T> to_number(std::string_view text) {
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

template <typename T>
std::vector<T> parse_list(std::string_view what, std::string_view text,
                          T (*parse_entry)(std::string_view, std::string_view),
                          size_t most = HALOPS_MAX_LIST) {
  std::vector<T> values;
  for (size_t start = 0; !text.empty() && start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    values.push_back(parse_entry(what, trim(text.substr(start, end - start))));
    start = end + 1;
  }
  if (values.size() > most)
    throw UsageError(what, " has ", values.size(), " entries, expected at most ", most);
  return values;
}

int64_t parse_extent(std::string_view what, std::string_view text) {
  if (text == "?") return HALOPS_UNKNOWN;
  if (const auto extent = to_number<int64_t>(text)) return *extent;
  refuse(what, text, "integers or ?, separated by commas");
}

int32_t parse_box_side(std::string_view what, std::string_view text) {
  if (const auto side = to_number<int32_t>(text)) return *side;
  refuse(what, text, "whole pixels below 2^31");
}

std::string format_real(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace

bool parse_bool(std::string_view what, std::string_view text) {
  if (text == "true" || text == "True" || text == "1") return true;
  if (text == "false" || text == "False" || text == "0") return false;
  refuse(what, text, "true or false");
}

int64_t parse_integer(std::string_view what, std::string_view text) {
  if (const auto value = to_number<int64_t>(text)) return *value;
  refuse(what, text, "a 64-bit integer");
}

double parse_real(std::string_view what, std::string_view text) {
  if (const auto value = to_number<double>(text)) return *value;
  refuse(what, text, "a number");
}

halops_number parse_number(std::string_view what, std::string_view text) {
  if (const auto value = to_number<int64_t>(text)) return number(*value);
  if (const auto value = to_number<uint64_t>(text)) return number(*value);
  return number(parse_real(what, text));
}

int32_t parse_choice(std::string_view what, std::string_view text, const Choices& choices) {
  for (const Choice& choice : choices) {
    if (text == choice.name) return choice.value;
  }
  refuse(what, text, "one of " + format_choices(choices));
}

Choices target_choices() {
  Choices targets;
  for (halops_target target = HALOPS_TARGET_AUTO; target < HALOPS_TARGET_COUNT; ++target)
    targets.push_back({halops_target_name(target), target});
  return targets;
}

halops_dtype parse_dtype(std::string_view what, std::string_view text) {
  Choices dtypes;
  for (halops_dtype dtype = HALOPS_BOOL; halops_dtype_size(dtype) != 0; ++dtype) {
    dtypes.push_back({halops_dtype_name(dtype), dtype});
  }
  return parse_choice(what, text, dtypes);
}

std::vector<int64_t> parse_integers(std::string_view what, std::string_view text) {
  return parse_list(what, text, parse_integer);
}

std::vector<double> parse_reals(std::string_view what, std::string_view text) {
  return parse_list(what, text, parse_real);
}

std::vector<int64_t> parse_extents(std::string_view what, std::string_view text) {
  return parse_list(what, text, parse_extent);
}

Shape parse_shape(std::string_view text) {
  const std::vector<int64_t> extents = parse_extents("a shape", text);
  if (extents.size() > HALOPS_MAX_RANK) refuse("a shape", text, concat("at most ", HALOPS_MAX_RANK, " axes"));
  return extents;
}

std::vector<halops_box> parse_boxes(std::string_view what, std::string_view text) {
  const std::vector<int32_t> sides = parse_list(what, text, parse_box_side, INT32_MAX);
  if (sides.size() % 4 != 0) {
    throw UsageError(what, " has ", sides.size(), " numbers, expected left,top,right,bottom for each box");
  }
  std::vector<halops_box> boxes;
  for (size_t i = 0; i < sides.size(); i += 4)
    boxes.push_back({sides[i], sides[i + 1], sides[i + 2], sides[i + 3]});
  return boxes;
}

std::string format_extents(const std::vector<int64_t>& extents) {
  std::string text;
  for (const int64_t extent : extents) {
    if (!text.empty()) text += ',';
    text += extent == HALOPS_UNKNOWN ? "?" : std::to_string(extent);
  }
  return text;
}

std::string format_shape(const Shape& shape) { return format_extents({shape.begin(), shape.end()}); }

std::string format_type(halops_dtype dtype, const Shape& shape) {
  return concat(halops_dtype_name(dtype), '[', format_shape(shape), ']');
}

std::string format_choices(const Choices& choices) {
  std::string text;
  for (const Choice& choice : choices) text += concat(text.empty() ? "" : ", ", choice.name);
  return text;
}

std::string format_kernel(const halops_kernel& kernel) {
  return concat("kernel=", kernel.name, " isa=", halops_target_name(kernel.target),
                " tuned=", kernel.tuned ? "true" : "false");
}

std::string format_mapping(const halops_mapping& mapping) {
  return concat("scale_x=", format_real(mapping.scale_x), " scale_y=", format_real(mapping.scale_y),
                " offset_x=", format_real(mapping.offset_x), " offset_y=", format_real(mapping.offset_y));
}

std::string escape_controls(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string escaped;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (std::iscntrl(byte) != 0) {
      escaped += {'\\', 'x', kHexDigits[byte / 16], kHexDigits[byte % 16]};
    } else {
      escaped += character;
    }
  }
  return escaped;
}

}  // namespace halops::cli
