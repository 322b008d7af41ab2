// halops preprocess: its lists of frames and boxes, pictures on either side, and --mappings.
#include "halops/halops.h"
#include "refusal.h"
#include "session.h"

namespace halops::cli {
namespace {

namespace fs = std::filesystem;

// The pixels themselves, in a picture's order.
const std::string kPlain = " --out-dtype=uint8 --out-layout=NHWC";

using Preprocess = Session;

class PicturesToPreprocess : public Session {
 protected:
  void SetUp() override {
    Session::SetUp();
    fs::copy(HALOPS_PICTURES, ".", fs::copy_options::recursive);
  }

  // Of gray or RGB, with or without alpha, in 8 or 16 bits.
  static Tensor colours_of(const Tensor& stored) {
    const Shape shape = stored.shape;
    const Values samples = values_of(stored);
    Values colours;
    for (size_t pixel = 0; pixel < samples.size(); pixel += shape[2]) {
      for (size_t c = 0; c < 3; ++c) {
        const auto sample = static_cast<int>(samples[pixel + (shape[2] < 3 ? 0 : c)]);
        colours.push_back(stored.dtype == HALOPS_UINT16 ? sample >> 8 : sample);
      }
    }
    return tensor_of(HALOPS_UINT8, {1, shape[0], shape[1], 3}, colours);
  }
};

TEST_F(Preprocess, NormalizesFramesOfDifferentSizesInOrder) {
  save("a.npy", HALOPS_UINT8, {4, 6, 3}, {10, 20, 30});
  save("b.npy", HALOPS_UINT8, {7, 5}, {50});
  expect_same(result_of("halops preprocess a.npy --sizes=1,1 b.npy --scale=1 --mean=10,0,2 --std=2"),
              tensor_of(HALOPS_FLOAT32, {2, 3, 1, 1}, {0, 10, 14, 20, 25, 24}));
}

TEST_F(Preprocess, TakesAnyNumberOfBoxes) {
  save("x.npy", HALOPS_UINT8, {2, 3}, {1, 2, 3, 4, 5, 6});
  const std::string command =
      "halops preprocess x.npy --sizes=1,1 --out-format=gray --out-dtype=uint8 --boxes=";
  expect_same(result_of(command + "2,1,3,2,0,1,1,2,1,0,2,1,0,0,1,1,2,0,3,1"),
              tensor_of(HALOPS_UINT8, {5, 1, 1, 1}, {6, 4, 2, 1, 3}));
  EXPECT_EQ(Shape(result_of(command).shape), (Shape{0, 1, 1, 1}));
  expect_refusal(command + "0,0,1 -o y.npy", "--boxes has 3 numbers");
  expect_refusal(command + "0,0,1.5,1 -o y.npy", "--boxes has '1.5'");
  expect_refusal(command + "0,0,4294967297,1 -o y.npy", "--boxes has '4294967297'");
  expect_refusal(command + "0,0,4,1 -o y.npy", "0,0,4,1");
}

TEST_F(Preprocess, ReadsNv12InBothForms) {
  save("whole.npy", HALOPS_UINT8, {3, 2}, {81, 81, 81, 81, 90, 240});
  save("y.npy", HALOPS_UINT8, {2, 2}, {81});
  save("uv.npy", HALOPS_UINT8, {1, 1, 2}, {90, 240});
  const Tensor red = tensor_of(HALOPS_UINT8, {1, 2, 2, 3}, {254, 0, 0});
  expect_same(result_of("halops preprocess whole.npy --format=nv12 --sizes=2,2" + kPlain), red);
  expect_same(result_of("halops preprocess y.npy uv.npy --format=nv12_planes --sizes=2,2" + kPlain), red);
  expect_refusal("halops preprocess y.npy --format=nv12_planes --sizes=2,2 -o z.npy", "pairs of Y and UV");
}

TEST_F(Preprocess, RunsOnEveryTarget) {
  save("a.npy", HALOPS_UINT8, {64, 256, 3}, {1, 2, 3});
  save("b.npy", HALOPS_UINT8, {48, 192}, {4});
  for (halops_target target = HALOPS_TARGET_AUTO + 1; target < HALOPS_TARGET_COUNT; ++target) {
    if (!halops_target_is_available(target)) continue;
    const std::string words =
        concat("preprocess a.npy b.npy --sizes=1,128 --target=", halops_target_name(target));
    const Values result = values_of(result_of(concat("halops ", words, " --out-dtype=uint8")));
    ASSERT_EQ(result.size(), 6 * 128);
    for (size_t i = 0; i < result.size(); ++i)
      ASSERT_EQ(result[i], std::min<size_t>(i / 128 + 1, 4)) << words;
    EXPECT_THAT(run(concat("halops bench ", words, " --seconds=0")), HasSubstr("op=preprocess"));
  }
}

TEST_F(Preprocess, PrintsShapesAndMappings) {
  EXPECT_EQ(run("halops shape preprocess '?,?,3' 2,8,8,4 --sizes=4,6"), "3,3,4,6\n");
  const std::string letterbox = " --sizes=640,640 --fit=letterbox --mappings";
  EXPECT_EQ(run("halops shape preprocess 1080,1920,3 320,160" + letterbox),
            "2,3,640,640\n"
            "scale_x=3 scale_y=3 offset_x=0 offset_y=-420\n"
            "scale_x=0.5 scale_y=0.5 offset_x=-80 offset_y=0\n");
  expect_refusal("halops shape preprocess '?,?,3'" + letterbox, "unknown extent");
  expect_refusal("halops shape preprocess '?,8,8,3'" + letterbox, "unknown extent");
  expect_refusal("halops shape preprocess 2000000000,8,8,3" + letterbox, "limit");

  save("x.npy", HALOPS_UINT8, {4, 4}, {1});
  EXPECT_EQ(run("halops preprocess x.npy -o y.npy --boxes=1,2,2,4 --sizes=2,3 --mappings"),
            "scale_x=0.3333333333333333 scale_y=1 offset_x=1 offset_y=2\n");
}

TEST_F(Preprocess, RefusesBadFrames) {
  save("x.npy", HALOPS_UINT8, {4, 4, 3}, {1});
  save("float.npy", HALOPS_FLOAT32, {4, 4, 3}, {1});
  save("planar.npy", HALOPS_UINT8, {3, 8, 8}, {1});
  const std::string command = "halops preprocess -o y.npy --sizes=2,2 ";
  expect_refusal(command, "needs its frames");
  expect_refusal(command + "x.npy absent.png", "cannot read 'absent.png'");
  expect_refusal(command + "x.npy float.npy", "float32, expected uint8");
  expect_refusal(command + "x.npy planar.npy", "frame 1 has shape");
  expect_refusal("halops preprocess x.npy -o y.npy '--sizes=?,2'", "known extents");
}

TEST_F(PicturesToPreprocess, OfEveryKindGiveTheirColours) {
  int count = 0;
  for (const fs::path& file : fs::directory_iterator(HALOPS_PICTURES)) {
    if (file.extension() != ".npy") continue;
    SCOPED_TRACE(file.stem());
    const Tensor colours = colours_of(load_npy(file));
    const std::string command = concat("halops preprocess ", file.stem(), kPlain,
                                       " --sizes=", colours.shape.extents[1], ',', colours.shape.extents[2]);
    expect_same(result_of(command), colours);
    expect_same(result_of(command + " --format=rgb"), colours);
    ++count;
  }
  EXPECT_GE(count, 30);
}

TEST_F(PicturesToPreprocess, RefuseAFormatThatMisreadsThem) {
  const std::string command = "halops preprocess -o y.npy --sizes=2,2 ";
  expect_refusal(command + "rgb.jpg --format=bgr", "--out-format=bgr");
  expect_refusal(command + "rgba-8.png --format=bgra", "'rgba-8.png' is an RGB picture");
  expect_refusal(command + "rgb.jpg --format=gray", "'rgb.jpg' is an RGB picture");
  expect_refusal(command + "gray-8.png --format=nv12", "'gray-8.png' is a gray picture");
  expect_refusal(command + "gray-8.png gray-alpha-8.png --format=nv12_planes", "is a gray picture");
  run(command + "gray-alpha-16.png --format=gray --out-format=gray");
  run(command + "rgba-8.png --format=rgba");
}

TEST_F(PicturesToPreprocess, AreWrittenAsRgbWhateverTheModelTakes) {
  save("x.npy", HALOPS_UINT8, {1, 2, 3}, {1, 2, 3, 4, 5, 6});
  for (const char* layout : {"NCHW", "NHWC"}) {
    for (const char* order : {"rgb --pad-value=7,8,9", "bgr --pad-value=9,8,7"}) {
      run(concat(
          "halops preprocess x.npy -o y.png --sizes=2,2 --fit=letterbox --out-dtype=uint8 --out-layout=",
          layout, " --out-format=", order));
      expect_same(load_picture("y.png").pixels,
                  tensor_of(HALOPS_UINT8, {2, 2, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 7, 8, 9}));
    }
  }
  run("halops preprocess gray-8.png -o y.png --sizes=9,13 --out-format=gray --out-dtype=uint8");
  expect_same(load_picture("y.png").pixels, load_npy("gray-8.png.npy"));

  save("x.npy", HALOPS_UINT8, {4, 4, 3}, {30, 100, 200});
  run("halops preprocess x.npy -o y.jpg --format=bgr --sizes=8,8 --out-dtype=uint8");
  EXPECT_THAT(values_of(load_picture("y.jpg").pixels),
              ::testing::Pointwise(::testing::DoubleNear(2),
                                   values_of(tensor_of(HALOPS_UINT8, {8, 8, 3}, {200, 100, 30}))));
}

TEST_F(PicturesToPreprocess, KeepTheirProfileWhenAlphaIsDropped) {
  Picture picture = load_picture("rgba-8.png");
  picture.icc_profile = load_picture("profile.jpg").icc_profile;
  write_file("x.png", encode_picture(PictureFormat::kPng, picture));
  run("halops preprocess x.png -o y.png --sizes=4,4 --out-dtype=uint8");
  EXPECT_EQ(load_picture("y.png").icc_profile, picture.icc_profile);
}

TEST_F(PicturesToPreprocess, HoldOneImageOfUint8) {
  const std::string command = "halops preprocess rgb.jpg -o y.png --sizes=4,4 ";
  expect_refusal(command, "--out-dtype=uint8");
  expect_refusal(command + "--out-dtype=int8 --quant-scale=0.01", "int8[1,3,4,4]");
  expect_refusal(command + "gray.jpg --out-dtype=uint8", "one image; write a .npy");
  expect_refusal(command + "--boxes= --out-dtype=uint8", "one image; write a .npy");
}

}  // namespace
}  // namespace halops::cli
