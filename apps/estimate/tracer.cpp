// A plugin for qemu-aarch64 7.2. It follows a single-threaded program through its first halops_plan_run, and
// then ends it. To standard output go samples of the instructions that ran, each as its address and its
// encoding, and last their total. The arguments are, in this order:
//   period=N  a sample starts every N instructions, or never if that is 0;
//   length=N  the instructions in a sample;
//   limit=N   give up after this many.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <string>
#include <vector>

// Debian ships no header for the plugin interface.
extern "C" {
struct qemu_plugin_tb;
struct qemu_plugin_insn;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, qemu_plugin_tb*));
void qemu_plugin_register_vcpu_tb_exec_cb(qemu_plugin_tb*, void (*callback)(unsigned, void*), int flags,
                                          void* data);
size_t qemu_plugin_tb_n_insns(const qemu_plugin_tb*);
uint64_t qemu_plugin_tb_vaddr(const qemu_plugin_tb*);
qemu_plugin_insn* qemu_plugin_tb_get_insn(const qemu_plugin_tb*, size_t index);
const void* qemu_plugin_insn_data(const qemu_plugin_insn*);
const char* qemu_plugin_insn_symbol(const qemu_plugin_insn*);

int qemu_plugin_version = 1;
}

namespace {

// Instructions that always run together.
struct Block {
  uint64_t address;
  std::vector<uint32_t> encodings;
  bool starts_call;

  uint64_t address_of(size_t index) const { return address + index * sizeof(uint32_t); }
};

std::deque<Block> blocks;
uint64_t period, sample_length, limit;
uint64_t total, return_address;
bool is_in_call;

void on_execution(unsigned /*cpu*/, void* data) {
  const Block& block = *static_cast<const Block*>(data);
  is_in_call = is_in_call || block.starts_call;
  if (!is_in_call) {
    return_address = block.address_of(block.encodings.size());
    return;
  }
  if (block.address == return_address || total >= limit) {
    std::printf("%" PRIu64 "\n", total);
    std::fflush(stdout);
    std::_Exit(EXIT_SUCCESS);
  }
  for (size_t i = 0; period != 0 && i < block.encodings.size(); ++i) {
    if ((total + i) % period < sample_length)
      std::printf("%" PRIx64 " %08" PRIx32 "\n", block.address_of(i), block.encodings[i]);
  }
  total += block.encodings.size();
}

void on_translation(uint64_t /*id*/, qemu_plugin_tb* translated) {
  const char* symbol = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(translated, 0));
  Block& block = blocks.emplace_back(Block{qemu_plugin_tb_vaddr(translated),
                                           std::vector<uint32_t>(qemu_plugin_tb_n_insns(translated)),
                                           symbol != nullptr && std::strcmp(symbol, "halops_plan_run") == 0});
  for (size_t i = 0; i < block.encodings.size(); ++i) {
    std::memcpy(&block.encodings[i], qemu_plugin_insn_data(qemu_plugin_tb_get_insn(translated, i)),
                sizeof(uint32_t));
  }
  qemu_plugin_register_vcpu_tb_exec_cb(translated, on_execution, 0, &block);
}

uint64_t value_of(const std::string& argument) {
  return std::stoull(argument.substr(argument.find('=') + 1));
}

}  // namespace

extern "C" int qemu_plugin_install(uint64_t id, const void* /*info*/, int count, char** arguments) {
  if (count != 3) return EXIT_FAILURE;
  period = value_of(arguments[0]);
  sample_length = value_of(arguments[1]);
  limit = value_of(arguments[2]);
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  return EXIT_SUCCESS;
}
