#include "files/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include "refusal.h"

namespace halops::cli {
namespace {

namespace fs = std::filesystem;

void check_errno(bool succeeded) {
  if (!succeeded) throw Refusal(std::generic_category().message(errno));
}

// Unlike fs::canonical, this follows a link to a file that does not exist yet.
fs::path follow_links(const fs::path& path) {
  std::error_code error;
  if (!fs::status_known(fs::status(path, error))) throw Refusal(error.message());  // A loop, for one.
  fs::path target = fs::absolute(path);
  while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);
  return target;
}

mode_t permissions_for(const fs::path& target) {
  if (fs::exists(target)) return static_cast<mode_t>(fs::status(target).permissions() & fs::perms::all);
  const mode_t mask = umask(0);  // The only way to read it is to set it.
  umask(mask);
  return DEFFILEMODE & ~mask;
}

// While one lives, a signal that asks the process to stop is only noted. It takes effect at the end.
// Blocking would not do, since any of the libraries' threads may take the signal.
class DeferredSignals {
 public:
  DeferredSignals() {
    struct sigaction note = {};
    note.sa_handler = [](int signal) { received = signal; };
    note.sa_flags = SA_RESTART;
    for (size_t i = 0; i < kSignals.size(); ++i) {
      sigaction(kSignals[i], nullptr, &previous_[i]);
      if (previous_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &note, nullptr);  // As under nohup.
    }
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() {
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
    if (const int signal = received.exchange(0); signal != 0) std::raise(signal);
  }

  static void check_none_came() {
    if (received != 0) throw Refusal("a signal interrupted it");
  }

 private:
  static constexpr std::array<int, 4> kSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  static inline std::atomic<int> received = 0;
  std::array<struct sigaction, kSignals.size()> previous_{};
};

// Removes itself unless it was renamed, even if a signal ends the process.
class TemporaryFile {
 public:
  explicit TemporaryFile(const fs::path& folder)
      : path_(folder / ".halops-XXXXXX"), descriptor_(mkstemp(path_.data())) {
    check_errno(descriptor_ >= 0);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!path_.empty()) unlink(path_.c_str());
  }

  void append(std::string_view bytes) const {
    constexpr size_t kBytesBetweenChecks = 1 << 20;
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), std::min(bytes.size(), kBytesBetweenChecks));
      DeferredSignals::check_none_came();
      check_errno(written >= 0);
      bytes.remove_prefix(static_cast<size_t>(written));
    }
  }

  void rename_to(const fs::path& target) {
    fchmod(descriptor_, permissions_for(target));  // May fail harmlessly: FAT has no permissions.
    check_errno(close(std::exchange(descriptor_, -1)) == 0);
    check_errno(rename(path_.c_str(), target.c_str()) == 0);
    path_.clear();
  }

 private:
  DeferredSignals signals_;  // First, so that it outlasts the file.
  std::string path_;
  int descriptor_;
};

}  // namespace

void check_writable(const fs::path& path) {
  const fs::path target = follow_links(path);
  check_errno(access(target.parent_path().c_str(), W_OK | X_OK) == 0);
  if (!fs::exists(target)) return;
  if (!fs::is_regular_file(target)) throw Refusal("it is not a regular file");
  check_errno(access(target.c_str(), W_OK) == 0);  // A rename would not ask.
}

void replace_file(const fs::path& path, std::initializer_list<std::string_view> parts) {
  const fs::path target = follow_links(path);
  TemporaryFile file(target.parent_path());
  for (const std::string_view part : parts) file.append(part);
  file.rename_to(target);
}

}  // namespace halops::cli
