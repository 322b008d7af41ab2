// Refusals are exceptions inside the library, and become a status and a message at the C edge.
#ifndef HALOPS_BASE_REFUSAL_H
#define HALOPS_BASE_REFUSAL_H

#include <cstdint>
#include <exception>
#include <initializer_list>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "halops/tensor.hpp"

namespace halops::glue {

// One type for all that a message can hold, so that each refusal adds little code. A shape reads 1,3,?,?.
using MessagePart =
    std::variant<std::string_view, int64_t, uint64_t, double, const void*, const halops_shape*>;

template <typename T>
MessagePart message_part(const T& value) {
  if constexpr (std::is_same_v<T, char>) {
    return std::string_view(&value, 1);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::string_view(value);
  } else if constexpr (std::is_base_of_v<halops_shape, T>) {
    return static_cast<const halops_shape*>(&value);
  } else if constexpr (std::is_pointer_v<T>) {
    return static_cast<const void*>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<double>(value);
  } else {
    return static_cast<std::conditional_t<std::is_unsigned_v<T>, uint64_t, int64_t>>(value);
  }
}

[[noreturn]] void throw_error(halops_status status, std::initializer_list<MessagePart> parts);

template <typename... Parts>
[[noreturn]] void fail(halops_status status, Parts... parts) {
  throw_error(status, {message_part(parts)...});
}

template <typename... Parts>
[[noreturn]] void refuse(Parts... parts) {
  fail(HALOPS_INVALID_ARGUMENT, parts...);
}

template <typename T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(name, " is null, expected a pointer to it");
  return *pointer;
}

// Writes "operation: message" to the context, if it has room for one, and returns the status.
halops_status report(halops_context* context, halops_status status, const char* operation,
                     const char* message);

// Runs the body of a C function.
template <typename Body>
halops_status at_c_edge(halops_context* context, const char* operation, Body body) noexcept {
  try {
    body();
    return report(context, HALOPS_OK, operation, "");
  } catch (const Error& error) {
    return report(context, error.status(), operation, error.what());
  } catch (const std::bad_alloc&) {
    return report(context, HALOPS_OUT_OF_MEMORY, operation, "out of memory");
  } catch (const std::length_error&) {
    return report(context, HALOPS_OUT_OF_MEMORY, operation, "out of memory");
  } catch (const std::exception& error) {
    return report(context, HALOPS_INTERNAL_ERROR, operation, error.what());
  }
}

}  // namespace halops::glue

#endif
