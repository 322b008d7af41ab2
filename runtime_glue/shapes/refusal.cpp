#include "shapes/refusal.h"

#include <cstddef>
#include <cstdio>

namespace halops::glue {

std::ostream& operator<<(std::ostream& stream, const halops_shape& shape) {
  if (shape.rank == 0) return stream << "()";
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (axis > 0) stream << ',';
    if (shape.extents[axis] == HALOPS_UNKNOWN) {
      stream << '?';
    } else {
      stream << shape.extents[axis];
    }
  }
  return stream;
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
