#include "support/crash_note.h"

#include <unistd.h>

#include <atomic>

namespace halops::test {
namespace {

std::atomic<const CrashNote*> current_note = nullptr;

}  // namespace

CrashNote::CrashNote(const std::string& text) : text_("\nCrashed in " + text + "\n") {
  current_note = this;
  struct sigaction action {};
  action.sa_handler = print_and_resume;
  for (size_t k = 0; k < kSignals.size(); ++k) sigaction(kSignals[k], &action, &previous_[k]);
}

CrashNote::~CrashNote() {
  restore_handlers();
  current_note = nullptr;
}

void CrashNote::restore_handlers() const {
  for (size_t k = 0; k < kSignals.size(); ++k) sigaction(kSignals[k], &previous_[k], nullptr);
}

// Returning repeats the fault, now under the earlier handler, which may be a sanitizer's.
void CrashNote::print_and_resume(int /*signal*/) {
  const CrashNote* const note = current_note.exchange(nullptr);
  if (note == nullptr) return;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, note->text_.data(), note->text_.size());
  note->restore_handlers();
}

}  // namespace halops::test
