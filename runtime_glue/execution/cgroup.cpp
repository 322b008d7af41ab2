#include "execution/cgroup.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <limits>
#include <memory>
#include <string>
#include <string_view>

namespace halops::glue {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

File open_file(const std::string& path) { return {std::fopen(path.c_str(), "re"), std::fclose}; }

// A file's first two numbers. No limit is spelled "max" or -1.
std::array<double, 2> numbers_in(const std::string& path) {
  int64_t first = -1;
  int64_t second = 1;
  if (const File file = open_file(path))
    static_cast<void>(std::fscanf(file.get(), "%" SCNd64 " %" SCNd64, &first, &second) == 2);
  return {first > 0 ? static_cast<double>(first) : kUnlimited, static_cast<double>(second)};
}

using LimitOfFolder = double (*)(const std::string& folder, bool is_v2);

// Each line of /proc/self/cgroup is ID:CONTROLLERS:GROUP, with no controllers under v2. Inside a container
// the mount's top may be the process's own group, which going up reaches too.
double tightest(const std::string& root, const std::string& controller, LimitOfFolder limit_of) {
  double limit = kUnlimited;
  const File groups = open_file(root + "/proc/self/cgroup");
  std::array<char, 4096> text{};
  while (groups && std::fgets(text.data(), text.size(), groups.get()) != nullptr) {
    std::string_view line(text.data());
    line = line.substr(0, line.find('\n')).substr(line.find(':') + 1);
    const std::string controllers(line.substr(0, line.find(':')));
    const bool is_v2 = controllers.empty();
    if (!is_v2 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (is_v2 ? "" : controller);
    std::string folder = mount + std::string(line.substr(line.find(':') + 1));
    for (; folder.size() >= mount.size(); folder.resize(folder.rfind('/')))
      limit = std::min(limit, limit_of(folder, is_v2));
  }
  return limit;
}

}  // namespace

double cgroup_cpus(const char* root) {
  return tightest(root, "cpu", [](const std::string& folder, bool is_v2) {
    const auto [quota, period] = numbers_in(folder + (is_v2 ? "/cpu.max" : "/cpu.cfs_quota_us"));
    if (quota == kUnlimited) return kUnlimited;
    return quota / (is_v2 ? period : numbers_in(folder + "/cpu.cfs_period_us")[0]);
  });
}

double cgroup_memory_bytes(const char* root) {
  return tightest(root, "memory", [](const std::string& folder, bool is_v2) {
    return numbers_in(folder + (is_v2 ? "/memory.max" : "/memory.limit_in_bytes"))[0];
  });
}

}  // namespace halops::glue
