// All that decides a plan, as bytes.
#ifndef HALOPS_DEVICES_CALL_KEY_H
#define HALOPS_DEVICES_CALL_KEY_H

#include <string>

#include "execution/plan.h"
#include "shapes/attributes.h"

namespace halops::glue {

std::string call_key(const char* operation, const Parts& parts, const Attributes& attributes, void* options);

}  // namespace halops::glue

#endif
