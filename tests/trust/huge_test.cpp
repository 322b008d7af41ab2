// Tensors of over 2^31 elements. Each is a small one, repeated along its outermost axis, so its result must
// be the small one's, repeated. This takes under 5 GB of memory.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "draw/contents.h"
#include "support/rig.h"

namespace halops::test {
namespace {

constexpr int64_t kElements = (int64_t{1} << 31) + (1 << 24);

// Shared by the tests, since touching new pages would take most of their time.
uint8_t* region(int which) {
  static const std::array<GuardedMemory, 2> regions = {GuardedMemory(2 * kElements, Guard::kLow, 0),
                                                       GuardedMemory(2 * kElements, Guard::kLow, 0)};
  madvise(regions[which].block(), 2 * kElements, MADV_HUGEPAGE);
  return regions[which].block();
}

int64_t repeats_for(const View& small) { return kElements / static_cast<int64_t>(small.element_count()) + 1; }

halops_tensor repeated(const View& small, int64_t repeats, uint8_t* memory) {
  halops_tensor large = small;
  large.data = memory;
  large.shape.extents[0] *= repeats;
  return large;
}

// Makes the rig's first input and its output large. Returns their number of repeats.
int64_t enlarge(const Rig& rig, Tensors& tensors, uint8_t* output) {
  const View x = rig.tensors.inputs.front();
  const int64_t repeats = x.element_count() < 100 ? repeats_for(rig.tensors.output)
                                                  : std::max(repeats_for(x), repeats_for(rig.tensors.output));
  uint8_t* const input = region(0);
  for (int64_t i = 0; i < repeats; ++i) std::memcpy(input + i * x.byte_count(), x.data, x.byte_count());
  tensors = rig.tensors;
  tensors.inputs.front() = repeated(x, repeats, input);
  tensors.output = repeated(rig.tensors.output, repeats, output);
  return repeats;
}

// Compares the last repeat with the reference, and every other from `first` on with the last.
void expect_repeats(const Rig& rig, const halops_tensor& output, int64_t first, int64_t repeats) {
  const View small = rig.tensors.output;
  const auto start_of = [&](int64_t i) {
    return static_cast<uint8_t*>(output.data) + i * small.byte_count();
  };
  std::memcpy(small.data, start_of(repeats - 1), small.byte_count());
  EXPECT_EQ(rig.mismatch(), "");
  for (int64_t i = first; i < repeats; ++i)
    ASSERT_EQ(std::memcmp(start_of(i), small.data, small.byte_count()), 0)
        << "in repeat " << i << " of " << repeats;
}

// `stretch` makes the rest of the call fit that many repeats.
template <typename Stretch>
void check(const std::string& operation, std::vector<Input> inputs, Stretch stretch) {
  SCOPED_TRACE(operation);
  Rig rig(operation, std::move(inputs));
  Tensors tensors;
  const int64_t repeats = enlarge(rig, tensors, region(1));
  Operation stretched = rig.call.operation;
  stretch(stretched, tensors, repeats);
  ASSERT_EQ(run_once(&rig.context, stretched, tensors), HALOPS_OK) << rig.context.message;
  expect_repeats(rig, tensors.output, 0, repeats);
}

void check(const std::string& operation, std::vector<Input> inputs) {
  check(operation, std::move(inputs),
        [](Operation& /*operation*/, Tensors& /*tensors*/, int64_t /*repeats*/) {});
}

// ---- A large batch ----

const Input images{HALOPS_UINT8, {3, 4, 62, 250}};

TEST(HugeBatch, Resize) { check("resize sizes=60,260", {images}); }
TEST(HugeBatch, GridSample) {
  check("grid_sample mode=nearest", {images, {HALOPS_FLOAT32, {1, 62, 250, 2}, uniform(-1.1, 1.1)}});
}
TEST(HugeBatch, AffineSample) {
  check("affine_sample sizes=62,250", {images, {HALOPS_FLOAT32, {1, 2, 3}, uniform(-0.8, 0.8)}});
}
TEST(HugeBatch, Dilation) {
  check("dilation2d padding=SAME", {images, {HALOPS_UINT8, {2, 2, 4}, uniform(0, 9)}});
}
TEST(HugeBatch, Erosion) { check("erosion2d padding=SAME", {images, {HALOPS_BOOL, {3, 3}, uniform(1, 1)}}); }
TEST(HugeBatch, Pad) { check("pad axes=2,3 pads=1,2,0,3 mode=reflect", {images}); }
TEST(HugeBatch, DepthToSpace) { check("depth_to_space block_size=2", {images}); }
TEST(HugeBatch, SpaceToDepth) { check("space_to_depth block_size=2", {images}); }
TEST(HugeBatch, Preprocess) {
  check("preprocess sizes=70,260 fit=letterbox out_dtype=uint8", {{HALOPS_UINT8, {3, 62, 250, 4}}});
}

// This one is float32, and over 8 GiB. All but its far end is the same few pages, mapped again and again.
TEST(HugeBatch, AffineGrid) {
  constexpr int64_t kChunk = 32 << 20;
  constexpr int64_t kAliased = (int64_t{8} << 30) - 2 * kChunk;
  const GuardedMemory grid(4 * kElements + kChunk, Guard::kLow, 0);
  const int pages = memfd_create("aliased", 0);
  ASSERT_EQ(ftruncate(pages, kChunk), 0);
  for (int64_t at = 0; at < kAliased; at += kChunk) {
    ASSERT_NE(mmap(grid.block() + at, kChunk, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE,
                   pages, 0),
              MAP_FAILED);
  }
  close(pages);
  Rig rig("affine_grid sizes=62,250", {{HALOPS_FLOAT32, {3, 2, 3}}});
  Tensors tensors;
  const int64_t repeats = enlarge(rig, tensors, grid.block());
  ASSERT_EQ(run_once(&rig.context, rig.call.operation, tensors), HALOPS_OK) << rig.context.message;
  expect_repeats(rig, tensors.output,
                 kAliased / static_cast<int64_t>(View(rig.tensors.output).byte_count()) + 1, repeats);
}

// ---- One image, which takes the general kernels and so minutes: --gtest_also_run_disabled_tests ----

const Input rows{HALOPS_UINT8, {6, 10'002, 4}};

TEST(DISABLED_HugeImage, Resize) { check("resize layout=HWC scales=1,1.01", {rows}); }
TEST(DISABLED_HugeImage, GridSample) {
  const Input flow{HALOPS_FLOAT32, {1, 6, 10'002, 2}, [](Random& /*random*/, Array& grid) {
                     for (int64_t offset = 0; offset < grid.size(); offset += 2) grid.set(offset, 3);
                   }};
  check("grid_sample layout=HWC mode=nearest grid_units=flow", {rows, flow},
        [](Operation& /*operation*/, Tensors& tensors, int64_t repeats) {
          tensors.inputs[1].shape.extents[1] *= repeats;
          tensors.inputs[1].strides[1] = 0;
        });
}
TEST(DISABLED_HugeImage, AffineSample) {
  const Input shift{HALOPS_FLOAT32, {1, 2, 3}, [](Random& /*random*/, Array& theta) {
                      for (const int64_t offset : {0, 2, 4}) theta.set(offset, 1);
                    }};
  check("affine_sample layout=HWC mode=nearest grid_units=pixels sizes=6,10002", {rows, shift},
        [](Operation& operation, Tensors& /*tensors*/, int64_t repeats) {
          std::get<halops_affine_sample_options>(operation.options).sizes.values[0] *= repeats;
        });
}
TEST(DISABLED_HugeImage, Dilation) {
  check("dilation2d layout=HWC", {rows, {HALOPS_UINT8, {1, 2, 4}, uniform(0, 9)}});
}
TEST(DISABLED_HugeImage, Erosion) {
  check("erosion2d layout=HWC", {rows, {HALOPS_BOOL, {1, 2}, uniform(1, 1)}});
}
TEST(DISABLED_HugeImage, Pad) { check("pad axes=1 pads=2,3 mode=reflect", {rows}); }
TEST(DISABLED_HugeImage, DepthToSpace) { check("depth_to_space layout=HWC block_size=2", {rows}); }
TEST(DISABLED_HugeImage, SpaceToDepth) { check("space_to_depth layout=HWC block_size=2", {rows}); }

}  // namespace
}  // namespace halops::test
