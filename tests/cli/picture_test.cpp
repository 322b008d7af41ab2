// PNG and JPEG. pictures/make_pictures.py wrote each picture there, and the pixels that it holds.
#include "refusal.h"
#include "session.h"

namespace halops::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

class Pictures : public Session {
 protected:
  void SetUp() override {
    Session::SetUp();
    fs::copy(HALOPS_PICTURES, ".", fs::copy_options::recursive);
  }

  static std::string copy_of(const std::string& path) { return "halops pad '" + path + "' --pads=0,0,0,0"; }

  static void expect_unwritable(halops_dtype dtype, const Shape& shape, const std::string& arguments,
                                const std::string& reason) {
    save("x.npy", dtype, shape, {1});
    expect_refusal("halops space-to-depth x.npy --block-size=1 " + arguments, reason);
  }
};

TEST_F(Pictures, EveryKindReadsAsStoredAndSurvivesAPng) {
  int count = 0;
  for (const fs::path& file : fs::directory_iterator(HALOPS_PICTURES)) {
    if (file.extension() != ".npy") continue;
    SCOPED_TRACE(file.stem());
    run(copy_of(file.stem()) + " -o copy.png");
    expect_same(load_picture(file.stem()).pixels, load_npy(file));
    expect_same(load_picture("copy.png").pixels, load_npy(file));
    ++count;
  }
  EXPECT_GE(count, 30);
}

TEST_F(Pictures, ContentDecidesTheFormatAndNamesAreLiteral) {
  for (const char* name : {"IMG_1.JPG", "misnamed.png", "[a,b]", "photo.jpg[shrink=2]"}) {
    fs::copy("rgb.jpg", name);
    expect_same(result_of(copy_of(name)), load_npy("rgb.jpg.npy"));
  }
  run(copy_of("rgb.jpg") + " -o 'out[1].JPG'");
  EXPECT_EQ(read_file("out[1].JPG").substr(0, 2), "\xff\xd8");
}

TEST_F(Pictures, JpegOutputIsClose) {
  for (const int64_t channels : {1, 3}) {
    save("x.npy", HALOPS_UINT8, {16, 16, channels}, channels == 1 ? Values{90} : Values{200, 100, 30});
    run("halops pad x.npy --axes=0 --pads=0,0 -o y.jpeg");
    EXPECT_THAT(values_of(load_picture("y.jpeg").pixels),
                ::testing::Pointwise(::testing::DoubleNear(2), values_of(load_npy("x.npy"))));
  }
}

TEST_F(Pictures, KeepTheirColourProfile) {
  const std::string profile = load_picture("profile.jpg").icc_profile;
  ASSERT_THAT(profile, HasSubstr("acsp"));
  for (const std::string output : {"y.png", "y.jpg"}) {
    run("halops resize profile.jpg --sizes=4,4 -o " + output);
    EXPECT_EQ(load_picture(output).icc_profile, profile);
  }
}

TEST_F(Pictures, ImplyAttributesThatFlagsOverride) {
  const std::string from_array = "halops resize rgba-8.png.npy --layout=HWC --sizes=4,5";
  const Tensor premultiplied = result_of(from_array + " --alpha");
  const Tensor plain = result_of(from_array);
  ASSERT_NE(values_of(premultiplied), values_of(plain));
  expect_same(result_of("halops resize rgba-8.png --sizes=4,5"), premultiplied);
  expect_same(result_of("halops resize rgba-8.png --sizes=4,5 --alpha=false"), plain);

  EXPECT_EQ(Shape(result_of("halops pad rgb-8.png --pads=1,2,3,4").shape), (Shape{13, 19, 3}));
  EXPECT_EQ(Shape(result_of("halops pad rgb-8.png --axes=2 --pads=0,1").shape), (Shape{9, 13, 4}));
}

TEST_F(Pictures, AlphaFollowsLike) {
  for (const std::string name : {"rgba-8.png", "gray-alpha-8.png", "rgba-16.png"}) {
    for (const std::string like :
         {"pillow", "pillow12", "pillow13", "opencv", "pytorch", "tensorflow", "onnx"}) {
      const std::string command = concat("halops resize ", name, " --sizes=4,5 --like=", like);
      SCOPED_TRACE(command);
      const bool is_pillow = like.rfind("pillow", 0) == 0;
      const Values by_default = values_of(result_of(command));
      EXPECT_EQ(by_default == values_of(result_of(command + " --alpha")), is_pillow);
      EXPECT_EQ(by_default == values_of(result_of(command + " --alpha=false")), !is_pillow);
    }
  }
  expect_same(
      result_of("halops resize rgba-8.png.npy --layout=HWC --sizes=5,7 --mode=lanczos3 --like=pillow"),
      load_npy("lanczos3/rgba-8.png.npy"));
}

TEST_F(Pictures, RefuseSeveralFrames) {
  for (const std::string name : {"animated.png", "still-and-frame.png", "pages.jpg", "stereo.jpg"}) {
    const std::string path = "special/" + name;
    const std::string before = read_file(path);
    expect_refusal(concat(copy_of(path), " -o ", path), "of 2 frames");
    expect_refusal(concat("halops preprocess ", path, " --sizes=4,4 -o y.npy"), "of 2 frames");
    EXPECT_EQ(read_file(path), before);
  }
}

TEST_F(Pictures, ReadOneFrameWithItsCompanions) {
  for (const char* name :
       {"thumbnail", "depth", "ultra-hdr", "iso-gain-map", "apple-gain-map", "stale-index"})
    expect_same(result_of(copy_of(concat("special/", name, ".jpg"))), load_npy("rgb.jpg.npy"));
  expect_same(result_of(copy_of("special/one-frame.png")), load_npy("interlaced.png.npy"));
}

// Bytes between two segments of the header, which libjpeg warns of and skips.
std::string with_stray_bytes(std::string jpeg) { return jpeg.insert(jpeg.find("\xff\xdb"), "stray"); }

TEST_F(Pictures, RefuseAJpegWithLostRows) {
  for (const char* name : {"rgb.jpg", "gray.jpg", "cmyk.jpg", "progressive.jpg"}) {
    std::string bytes = read_file(name);
    bytes.erase(bytes.size() - 12, 10);
    for (const std::string& damaged : {bytes, with_stray_bytes(bytes)}) {
      write_file("damaged.jpg", damaged);
      expect_refusal(copy_of("damaged.jpg") + " -o y.npy", "damaged (Corrupt JPEG data: premature end");
    }
  }
  std::string bytes = read_file("special/restarts.jpg");
  run(copy_of("special/restarts.jpg") + " -o y.npy");
  const size_t first = bytes.find("\xff\xd0");
  write_file("damaged.jpg", bytes.erase(first, bytes.find("\xff\xd1") - first));
  expect_refusal(copy_of("damaged.jpg") + " -o y.npy", "instead of RST0");
}

TEST_F(Pictures, ReadAJpegWithHarmlessFlaws) {
  const std::string whole = read_file("rgb.jpg");
  const size_t end_of_spectrum = whole.find("\xff\xda") + 12;
  for (const std::string& flawed :
       {with_stray_bytes(whole), std::string(whole).insert(whole.size() - 2, 40, '\0'), whole + "trailer",
        std::string(whole).replace(whole.find("JFIF") + 5, 1, "\3"),
        std::string(whole).replace(end_of_spectrum, 1, "\0"s)}) {
    write_file("flawed.jpg", flawed);
    expect_same(result_of(copy_of("flawed.jpg")), load_npy("rgb.jpg.npy"));
  }
}

TEST_F(Pictures, RefuseAPngWhoseDamageChangesPixels) {
  for (const auto& [name, chunk] : {std::pair{"rgb-8.png", "IDAT"},
                                    {"interlaced.png", "IDAT"},
                                    {"palette.png", "PLTE"},
                                    {"rgb-key.png", "tRNS"},
                                    {"rotated.png", "eXIf"}}) {
    std::string bytes = read_file(name);
    bytes[chunk == "IDAT"s ? bytes.size() - 24 : bytes.find(chunk) + 5] ^= 1;
    write_file("damaged.png", bytes);
    expect_refusal(copy_of("damaged.png") + " -o y.npy", "cannot read 'damaged.png'");
  }
  std::string bytes = read_file("gamma.png");
  bytes[bytes.find("gAMA") + 5] ^= 1;
  write_file("flawed.png", bytes);
  expect_same(result_of(copy_of("flawed.png")), load_npy("gamma.png.npy"));
}

TEST_F(Pictures, ResizeLikePillowEqualsPillowOnATunedKernel) {
  for (const std::string name : {"gray-8.png", "rgb-8.png", "rgba-8.png"}) {
    run("halops resize " + name + " --sizes=5,7 --mode=lanczos3 --like=pillow -o y.png");
    expect_same(load_picture("y.png").pixels, load_npy("lanczos3/" + name + ".npy"));
  }
  EXPECT_THAT(run("halops resize '" HALOPS_PHOTO "' --sizes=150,225 --like=pillow -o y.png --verbose"),
              HasSubstr("tuned=true"));
}

TEST_F(Pictures, RefuseTruncation) {
  for (const char* name : {"rgb-8.png", "interlaced.png", "rgb.jpg", "progressive.jpg"}) {
    const std::string bytes = read_file(name);
    for (const size_t length : {size_t{12}, bytes.size() / 2, bytes.size() - 30}) {
      write_file("cut", bytes.substr(0, length));
      expect_refusal(copy_of("cut") + " -o y.png", "cannot read 'cut'");
    }
  }
}

TEST_F(Pictures, RefuseOtherFormats) {
  for (const std::string& bytes : {""s, "hello"s, "P5 1 1 255 a"s,
                                   R"(<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>)"s}) {
    write_file("other.png", bytes);
    expect_refusal(copy_of("other.png") + " -o y.png", "PNG or JPEG");
  }
}

TEST_F(Pictures, KeepTheirResolution) {
  Picture picture = load_picture("rgb-8.png");
  picture.pixels_per_mm = {12, 6};
  write_file("x.png", encode_picture(PictureFormat::kPng, picture));
  run("halops resize x.png --sizes=4,4 -o y.png");
  EXPECT_EQ(load_picture("y.png").pixels_per_mm, picture.pixels_per_mm);
}

TEST_F(Pictures, AreNotMadeFromSignals) {
  save("x.npy", HALOPS_UINT8, {3, 20, 2}, {1});
  expect_refusal("halops resize x.npy --sizes=4 -o y.png", "in NCW");
}

TEST_F(Pictures, RefuseAHugeHeader) {
  std::string bytes = read_file("rgb.jpg");
  const size_t frame_height = bytes.find("\xff\xc0") + 5;
  write_file("huge.jpg", bytes.replace(frame_height, 4, "\xea\x60\xea\x60"));
  expect_refusal(copy_of("huge.jpg") + " -o y.npy", "60000 by 60000");
}

TEST_F(Pictures, AreWrittenFromHwAndABatchOfOne) {
  save("x.npy", HALOPS_UINT16, {2, 3}, {1000});
  run("halops resize x.npy --scales=1,1 -o y.png");
  expect_same(load_picture("y.png").pixels, tensor_of(HALOPS_UINT16, {2, 3, 1}, {1000}));
  save("x.npy", HALOPS_UINT8, {1, 2, 3, 4}, {1, 2, 3});
  run("halops resize x.npy --layout=NHWC --scales=1,1 -o y.png");
  expect_same(load_picture("y.png").pixels, tensor_of(HALOPS_UINT8, {2, 3, 4}, {1, 2, 3}));
}

TEST_F(Pictures, RefuseAResultThatTheyCannotHold) {
  expect_unwritable(HALOPS_FLOAT32, {2, 2, 3}, "--layout=HWC -o y.png", "float32[2,2,3]");
  expect_unwritable(HALOPS_UINT8, {2, 2, 5}, "--layout=HWC -o y.png", "1 to 4 channels");
  expect_unwritable(HALOPS_UINT8, {0, 2, 3}, "--layout=HWC -o y.png", "empty");
  expect_unwritable(HALOPS_UINT8, {3, 2, 2}, "--layout=CHW -o y.png", "in CHW");
  expect_unwritable(HALOPS_UINT8, {2, 2, 2, 3}, "--layout=NHWC -o y.png", "batch of 1");
  expect_unwritable(HALOPS_UINT8, {2, 2, 4}, "--layout=HWC -o y.jpg", "write a .png");
  expect_unwritable(HALOPS_UINT16, {2, 2, 3}, "--layout=HWC -o y.jpg", "write a .png");
}

}  // namespace
}  // namespace halops::cli
