// All that decides a plan, as bytes.
#ifndef HALOPS_API_CALL_KEY_H
#define HALOPS_API_CALL_KEY_H

#include <string>

#include "api/plan.h"
#include "base/attributes.h"

namespace halops::glue {

std::string call_key(const char* operation, const Parts& parts, const Attributes& attributes, void* options);

}  // namespace halops::glue

#endif
