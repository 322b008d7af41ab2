// A library that is opened at run time, so that runs without pictures neither need it nor wait for it.
#ifndef HALOPS_CLI_FILES_SHARED_LIBRARY_H
#define HALOPS_CLI_FILES_SHARED_LIBRARY_H

#include <dlfcn.h>

#include <string>

#include "refusal.h"

namespace halops::cli {

class SharedLibrary {
 protected:
  SharedLibrary(const char* name, int version)
      : name_(name), handle_(check_loaded(dlopen(concat(name, ".so.", version).c_str(), RTLD_LAZY))) {}

  template <typename Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(check_loaded(dlsym(handle_, symbol)));
  }

 private:
  void* check_loaded(void* address) const {
    if (address == nullptr) throw Refusal("pictures need ", name_, ": ", dlerror());
    return address;
  }

  const char* name_;
  void* handle_;
};

// Declares one of the library's functions as a member of a derived class.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared.
#define HALOPS_IMPORT(name) decltype(::name)* name = find<decltype(::name)>(#name)

}  // namespace halops::cli

#endif
