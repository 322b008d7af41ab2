// A guard page ends the process before any assertion can speak, so the call in progress is printed then.
#ifndef HALOPS_TESTS_SUPPORT_CRASH_NOTE_H
#define HALOPS_TESTS_SUPPORT_CRASH_NOTE_H

#include <array>
#include <csignal>
#include <string>

namespace halops::test {

// While one exists, a fault or an abort prints its text to stderr. They do not nest.
class CrashNote {
 public:
  explicit CrashNote(const std::string& text);
  ~CrashNote();
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;

 private:
  static constexpr std::array<int, 5> kSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

  static void print_and_resume(int signal);
  void restore_handlers() const;

  std::string text_;
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace halops::test

#endif
