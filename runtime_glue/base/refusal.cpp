#include "base/refusal.h"

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdio>

namespace halops::glue {
namespace {

// Unlike printf, to_chars follows no locale.
template <typename... Arguments>
std::string digits_of(Arguments... arguments) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr};
}

struct InWords {
  std::string operator()(std::string_view text) const { return std::string(text); }
  std::string operator()(int64_t value) const { return digits_of(value); }
  std::string operator()(uint64_t value) const { return digits_of(value); }
  std::string operator()(double value) const { return digits_of(value, std::chars_format::general, 15); }
  std::string operator()(const void* address) const {
    return "0x" + digits_of(reinterpret_cast<uintptr_t>(address), 16);
  }
  std::string operator()(const halops_shape* shape) const {
    std::string text;
    for (const int64_t extent : Shape(*shape))
      text.append(text.empty() ? "" : ",").append(extent == HALOPS_UNKNOWN ? "?" : digits_of(extent));
    return text.empty() ? "()" : text;
  }
};

}  // namespace

void throw_error(halops_status status, std::initializer_list<MessagePart> parts) {
  std::string message;
  for (const MessagePart& part : parts) message += std::visit(InWords(), part);
  throw Error(status, message);
}

halops_status report(halops_context* context, halops_status status, const char* operation,
                     const char* message) {
  if (context == nullptr || context->struct_size < offsetof(halops_context, message) + HALOPS_MAX_MESSAGE) {
    return status;
  }
  if (status == HALOPS_OK) {
    context->message[0] = '\0';
  } else {
    static_cast<void>(std::snprintf(context->message, HALOPS_MAX_MESSAGE, "%s: %s", operation, message));
  }
  return status;
}

}  // namespace halops::glue
