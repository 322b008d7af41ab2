#include "session.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>

#include "inputs/elements.h"
#include "text.h"

namespace halops::cli {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

Outcome shell(const std::string& command) {
  const int status =
      std::system(("PATH='" HALOPS_CLI_FOLDER "':$PATH; { " + command + "; } >../out 2>../err").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file("../out"), read_file("../err")};
}

std::set<fs::path> files_here() { return {fs::recursive_directory_iterator("."), {}}; }

}  // namespace

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const std::string& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

Tensor tensor_of(halops_dtype dtype, const Shape& shape, const Values& values) {
  Tensor tensor(dtype, shape);
  for (size_t index = 0; index < tensor.element_count(); ++index) {
    set_element(tensor, index, values[index % values.size()]);
  }
  return tensor;
}

Values values_of(const View& tensor) {
  Values values(tensor.element_count());
  for (size_t index = 0; index < values.size(); ++index) {
    values[index] = static_cast<double>(get_element(tensor, index));
  }
  return values;
}

void save(const std::string& path, halops_dtype dtype, const Shape& shape, const Values& values) {
  Destination(path).save(tensor_of(dtype, shape, values), std::nullopt);
}

void expect_same(const View& actual, const View& expected) {
  EXPECT_EQ(format_type(actual.dtype, actual.shape), format_type(expected.dtype, expected.shape));
  EXPECT_EQ(values_of(actual), values_of(expected));
}

void Session::SetUp() {
  std::string folder = fs::temp_directory_path() / "halops-cli-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  folder_ = folder;
  previous_folder_ = fs::current_path();
  fs::create_directory(folder_ / "work");
  fs::current_path(folder_ / "work");
}

void Session::TearDown() {
  fs::current_path(previous_folder_);
  fs::remove_all(folder_);
}

std::string Session::run(const std::string& command) {
  const Outcome outcome = shell(command);
  EXPECT_EQ(outcome.status, 0) << command;
  EXPECT_EQ(outcome.err, "") << command;
  return outcome.out;
}

Tensor Session::result_of(const std::string& command) {
  fs::remove("result.npy");
  run(command + " -o result.npy");
  return load_npy("result.npy");
}

void Session::expect_refusal(const std::string& command, const std::string& reason) {
  SCOPED_TRACE(command);
  const auto before = files_here();
  const Outcome outcome = shell(command);
  EXPECT_THAT(outcome.status, ::testing::AnyOf(1, 2));
  EXPECT_THAT(outcome.err, ::testing::MatchesRegex("halops: [^[:cntrl:]]+\n"));
  EXPECT_THAT(outcome.err, HasSubstr(reason));
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(files_here(), before);
}

}  // namespace halops::cli
