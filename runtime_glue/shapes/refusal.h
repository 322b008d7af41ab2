// Refusals are exceptions inside the library, and become a status and a message at the C edge.
#ifndef HALOPS_SHAPES_REFUSAL_H
#define HALOPS_SHAPES_REFUSAL_H

#include <cstdint>
#include <exception>
#include <new>
#include <sstream>
#include <stdexcept>

#include "halops/tensor.hpp"

namespace halops::glue {

// Prints as 1,3,?,?.
std::ostream& operator<<(std::ostream& stream, const halops_shape& shape);

template <typename... Parts>
[[noreturn]] void fail(halops_status status, Parts... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  (message << ... << parts);
  throw Error(status, message.str());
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
