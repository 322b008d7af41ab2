// The limits that a container puts on this process, under cgroup v1 or v2.
#ifndef HALOPS_EXECUTION_CGROUP_H
#define HALOPS_EXECUTION_CGROUP_H

namespace halops::glue {

// Each is the tightest of the process's group and those above it, or infinity. Tests give another `root` for
// /proc and /sys.
double cgroup_cpus(const char* root = "");
double cgroup_memory_bytes(const char* root = "");

}  // namespace halops::glue

#endif
