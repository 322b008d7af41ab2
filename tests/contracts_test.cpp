// The arguments of each form in contracts/ against those of the kernels that Halide built for it.
#include <HalideRuntime.h>
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "contracts/all.h"
#include "execution/kernels.h"

namespace halops::test {
namespace {

using Signature = std::vector<std::string>;

std::string scalar(const std::string& name, halide_type_t type) {
  constexpr std::array kCodes = {"int", "uint", "float", "handle", "bfloat"};
  return name + ": " + kCodes.at(type.code) + std::to_string(type.bits);
}

std::string buffer(const std::string& name, size_t rank) {
  return name + ": buffer of rank " + std::to_string(rank);
}

// Lists a struct's fields as a step passes them.
struct Lister {
  template <typename T>
  void add(const std::string& name, const T& field) {
    if constexpr (std::is_arithmetic_v<T>) {
      signature.push_back(scalar(name, halide_type_of<T>()));
    } else {
      // A form has taps for each axis, so their names start with the axis.
      constexpr bool kIsOfAxis =
          std::is_same_v<T, contracts::TapArguments> || std::is_same_v<T, contracts::TermArguments>;
      const std::string prefix = kIsOfAxis ? name + "_" : "";
      std::istringstream names(T::kFieldNames);
      const auto next_name = [&] {
        std::string word;
        std::getline(names >> std::ws, word, ',');
        return prefix + word;
      };
      std::apply([&](const auto&... fields) { (add(next_name(), fields), ...); }, field.fields());
    }
  }
  template <typename T, size_t kCount>
  void add(const std::string& name, const std::array<T, kCount>& scalars) {
    for (size_t i = 0; i < kCount; ++i) add(name + "_" + std::to_string(i), scalars[i]);
  }
  template <size_t kRank>
  void add(const std::string& name, const contracts::View<kRank>& /*view*/) {
    signature.push_back(buffer(name, kRank + 1));
  }
  void add(const std::string& name, const contracts::List& /*list*/) { signature.push_back(buffer(name, 1)); }
  void add(const std::string& name, const contracts::Table& /*table*/) {
    signature.push_back(buffer(name, 2));
  }

  Signature signature;
};

template <typename Arguments>
Signature signature_of(const contracts::Form<Arguments>& /*form*/) {
  Lister lister;
  lister.add("", Arguments{});
  return lister.signature;
}

Signature signature_of(const halide_filter_metadata_t& metadata) {
  const std::vector arguments(metadata.arguments, metadata.arguments + metadata.num_arguments);
  const auto is_output = [](const halide_filter_argument_t& argument) {
    return argument.kind == halide_argument_kind_output_buffer;
  };
  const bool has_one_output = std::count_if(arguments.begin(), arguments.end(), is_output) == 1;
  Signature signature;
  for (const halide_filter_argument_t& argument : arguments) {
    // Halide names an output after its Func, and makes that unique with a $.
    std::string name = is_output(argument) && has_one_output ? "output" : argument.name;
    name = name.substr(0, name.find('$'));
    signature.push_back(argument.kind == halide_argument_kind_input_scalar
                            ? scalar(name, argument.type)
                            : buffer(name, argument.dimensions));
  }
  return signature;
}

struct Row {
  std::string function;
  Signature contract;
};

TEST(Contracts, ListTheArgumentsOfEveryKernel) {
#define HALOPS_KERNEL(form, name, target, tuned, vector_bytes, has_wide_indices, function, ...) \
  {#function, signature_of(contracts::form)},
#define HALOPS_EITHER(stem)
  const std::vector<Row> rows = {
#include "kernel_list.inc"
  };
  ASSERT_EQ(rows.size(), glue::built_kernels().count);
  for (const auto& [function, contract] : rows) {
    const std::string symbol = function.substr(0, function.rfind('_')) + "_metadata";
    const auto metadata =
        reinterpret_cast<const halide_filter_metadata_t* (*)()>(dlsym(RTLD_DEFAULT, symbol.c_str()));
    ASSERT_NE(metadata, nullptr) << symbol;
    EXPECT_EQ(contract, signature_of(*metadata())) << function;
  }
}

}  // namespace
}  // namespace halops::test
