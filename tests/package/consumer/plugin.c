/* Built twice: as a plugin that links halops, and with HOST as a program that loads and unloads it. */
#include <dlfcn.h>
#include <halops/halops.h>
#include <unistd.h>

#ifdef HOST
int main(void) {
  for (int cycle = 0; cycle < 20; ++cycle) {
    void* plugin = dlopen("./plugin.so", RTLD_NOW);
    if (plugin == NULL || ((int (*)(void))dlsym(plugin, "resize_on_threads"))() != HALOPS_OK) return 1;
    dlclose(plugin);
    usleep(1000); /* The pool's threads are still looking for work. */
  }
  return 0;
}
#else
int resize_on_threads(void) {
  static uint8_t small[500][500];
  static uint8_t large[1000][1000];
  halops_context context = {.struct_size = sizeof context, .threads = 4};
  const halops_resize_options options = {.struct_size = sizeof options, .sizes = {2, {1000, 1000}}};
  const halops_tensor x = halops_dense_tensor(small, HALOPS_UINT8, (halops_shape){2, {500, 500}});
  const halops_tensor y = halops_dense_tensor(large, HALOPS_UINT8, (halops_shape){2, {1000, 1000}});
  return halops_resize(&context, &x, &options, &y);
}
#endif
