// A fixture that types commands at the built program, in an empty folder of its own.
#ifndef HALOPS_TESTS_CLI_SESSION_H
#define HALOPS_TESTS_CLI_SESSION_H

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "files/tensor_file.h"
#include "halops/tensor.hpp"

namespace halops::cli {

using Values = std::vector<double>;
using ::testing::HasSubstr;

std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& bytes);

// Repeats the values until the tensor is full.
Tensor tensor_of(halops_dtype dtype, const Shape& shape, const Values& values);
Values values_of(const View& tensor);
void save(const std::string& path, halops_dtype dtype, const Shape& shape, const Values& values);
void expect_same(const View& actual, const View& expected);

class Session : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Runs a shell command that must succeed with nothing on standard error, and returns its standard output.
  static std::string run(const std::string& command);
  // Adds an output file to the command, and returns what is written there.
  static Tensor result_of(const std::string& command);
  // A refusal is one line on standard error and status 1 or 2. It adds no file, not even a temporary one.
  static void expect_refusal(const std::string& command, const std::string& reason);

 private:
  std::filesystem::path previous_folder_;
  std::filesystem::path folder_;
};

}  // namespace halops::cli

#endif
