// The output file: whole or not at all.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>

#include "session.h"

namespace halops::cli {
namespace {

namespace fs = std::filesystem;

class Output : public Session {
 protected:
  void SetUp() override {
    Session::SetUp();
    save("x.npy", HALOPS_UINT8, {2}, {1, 2});
  }

  static std::string pad_to(const std::string& path) { return "halops pad x.npy --pads=1,0 -o " + path; }
  static void expect_padded(const std::string& path) {
    EXPECT_EQ(values_of(load_npy(path)), (Values{0, 1, 2}));
  }

  static auto file_count() { return std::distance(fs::directory_iterator("."), {}); }

  // Sends the signal to a run as soon as its temporary file appears, and returns the run's wait status.
  static int signal_a_write(int signal, void (*disposition)(int)) {
    write_file("y.npy", "old");
    const pid_t child = fork();
    if (child == 0) {
      std::signal(signal, disposition);
      execl(HALOPS_CLI_FOLDER "/halops", "halops", "pad", "x.npy", "--pads=64000000,0", "-o", "y.npy",
            nullptr);
      _exit(127);
    }
    int status = 0;
    while (file_count() == 2) {
      if (waitpid(child, &status, WNOHANG) == child) return status;
    }
    kill(child, signal);
    waitpid(child, &status, 0);
    return status;
  }
};

TEST_F(Output, ARefusalLeavesTheOldFile) {
  write_file("y.npy", "old");
  expect_refusal(pad_to("y.npy") + " --value=300", "300");
  EXPECT_EQ(read_file("y.npy"), "old");
}

TEST_F(Output, AFailedWriteLeavesTheOldFile) {
  write_file("y.npy", "old");
  expect_refusal("ulimit -f 8; halops pad x.npy --pads=100000,0 -o y.npy", "File too large");
  EXPECT_EQ(read_file("y.npy"), "old");
}

TEST_F(Output, ASignalLeavesTheOldFileAndNoOther) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // On a busy machine the write can win the race.
    int status = 0;
    int attempts = 0;
    do {
      status = signal_a_write(signal, SIG_DFL);
      ASSERT_EQ(file_count(), 2);
    } while (fs::file_size("y.npy") != 3 && ++attempts < 20);
    EXPECT_EQ(fs::file_size("y.npy"), 3);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal) << status;
  }
}

TEST_F(Output, AnIgnoredSignalStaysIgnored) {
  EXPECT_EQ(signal_a_write(SIGHUP, SIG_IGN), 0);
  EXPECT_GT(fs::file_size("y.npy"), 64000000);
}

TEST_F(Output, MayBeTheInput) {
  run(pad_to("x.npy"));
  expect_padded("x.npy");
}

TEST_F(Output, TakesItsPermissionsFromTheUmaskOrTheOldFile) {
  run("umask 027; " + pad_to("y.npy"));
  EXPECT_EQ(fs::status("y.npy").permissions(), fs::perms{0640});
  run("chmod 604 y.npy; " + pad_to("y.npy"));
  EXPECT_EQ(fs::status("y.npy").permissions(), fs::perms{0604});
}

TEST_F(Output, GoesThroughALink) {
  fs::create_directory("folder");
  fs::create_symlink("target.npy", "folder/link.npy");
  for (const char* state : {"dangling", "live"}) {
    SCOPED_TRACE(state);
    run(pad_to("folder/link.npy"));
    EXPECT_TRUE(fs::is_symlink("folder/link.npy"));
    expect_padded("folder/target.npy");
    write_file("folder/target.npy", "old");
  }
}

TEST_F(Output, RefusesAPlaceThatCannotBeWritten) {
  fs::create_directory("folder.npy");
  fs::create_symlink("loop.npy", "loop.npy");
  expect_refusal(pad_to("folder.npy"), "not a regular file");
  expect_refusal(pad_to("loop.npy"), "symbolic links");
  expect_refusal(pad_to("missing/y.npy"), "No such file");
}

TEST_F(Output, RefusesAnUnknownExtensionBeforeReading) {
  expect_refusal("halops pad missing.npy --pads=1,0 -o y.tiff", "y.tiff");
}

TEST_F(Output, RefusesAResultPastTheLimit) {
  save("x.npy", HALOPS_UINT8, {1, 1}, {1});
  expect_refusal("halops resize x.npy --sizes=100000,100000 -o y.npy", "limit of 8 GiB");
  expect_refusal("halops resize x.npy --sizes=20000,20000 -o y.png", "20000 by 20000");
}

}  // namespace
}  // namespace halops::cli
