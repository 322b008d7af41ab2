// Subcommands, help, and the options that all of them share.
#include "operators.h"
#include "refusal.h"
#include "session.h"

namespace halops::cli {
namespace {

class Command : public Session {
 protected:
  static std::string example_in_help(const std::string& subcommand) {
    const std::string help = run("halops " + subcommand + " --help");
    const size_t start = help.find("halops", help.find("Example:"));
    return help.substr(start, help.find('\n', start) - start);
  }
};

TEST_F(Command, EveryExampleInTheHelpWorks) {
  std::filesystem::copy(HALOPS_PHOTO, "photo.png");
  save("x.npy", HALOPS_FLOAT32, {1, 4, 6, 8}, {1, 2, 3});
  save("grid.npy", HALOPS_FLOAT32, {1, 2, 2, 2}, {0.5});
  for (const std::string subcommand : {"", "window", "shape", "bench", "targets"}) {
    const std::string example = example_in_help(subcommand);
    EXPECT_THAT(example, HasSubstr("halops " + subcommand));
    run(example);
  }
  for (const Operator& op : operators()) {
    EXPECT_THAT(run(example_in_help(op.name) + " --verbose"), HasSubstr("kernel="));
    EXPECT_THAT(run(example_in_help(concat("shape ", op.name))), ::testing::MatchesRegex("[0-9,]+\n"));
    EXPECT_THAT(run(example_in_help(concat("bench ", op.name)) + " --seconds=0"), HasSubstr("ratio="));
  }
}

TEST_F(Command, HelpListsEveryAttribute) {
  for (const Operator& op : operators()) {
    const std::string help = run(concat("halops ", op.name, " --help"));
    for (const Attribute& attribute : op.descriptor.attributes())
      EXPECT_THAT(help, HasSubstr(flag_name(attribute)));
  }
}

TEST_F(Command, ShapeKeepsUnknownExtents) {
  EXPECT_EQ(run("halops shape resize '1,3,?,?' --sizes=224,224"), "1,3,224,224\n");
  EXPECT_EQ(run("halops shape resize '?,3,8,8' '--sizes=?,4'"), "?,3,?,4\n");
  EXPECT_EQ(run("halops shape grid-sample '?,3,8,8' 5,2,4,2"), "5,3,2,4\n");
  EXPECT_EQ(run("halops shape dilation2d '?,3,8,8' --box=3,5"), "?,3,6,4\n");
}

TEST_F(Command, PrintsItsVersion) { EXPECT_EQ(run("halops --version"), "halops " HALOPS_VERSION "\n"); }

TEST_F(Command, AsksForTheLayoutOfWhatLooksChannelsLast) {
  save("x.npy", HALOPS_UINT8, {1, 48, 64, 4}, {1});
  std::map<InputKind, std::string> second = {
      {InputKind::kGrid, " 1,2,2,2"}, {InputKind::kTheta, " 1,2,3"}, {InputKind::kFilter, " --box=3"}};
  for (const Operator& op : operators()) {
    const Attributes& attributes = op.descriptor.attributes();
    if (std::none_of(attributes.begin(), attributes.end(),
                     [](const Attribute& attribute) { return flag_name(attribute) == "--layout"; }))
      continue;
    const std::string rest = concat(second[op.last_input().kind], ' ', op.example.flags);
    for (const char* verb : {"shape ", "bench "}) {
      expect_refusal(concat("halops ", verb, op.name, " 1,48,64,4", rest), "NHWC");
      run(concat("halops ", verb, op.name, " 1,48,64,4 --layout=NHWC", rest,
                 verb[0] == 'b' ? " --seconds=0" : ""));
    }
  }
  expect_refusal("halops resize x.npy --sizes=24,32 -o y.npy", "NCHW");
  expect_refusal("halops shape resize 48,64,3 --sizes=24", "HWC");
  expect_refusal("halops window 1,48,64,3 --kernel=3,3", "NHWC");
  EXPECT_EQ(Shape(result_of("halops resize x.npy --sizes=2,2 --layout=NCHW").shape), (Shape{1, 48, 2, 2}));
  EXPECT_EQ(run("halops shape resize 1,512,4,4 --sizes=8,8"), "1,512,8,8\n");
  EXPECT_EQ(run("halops shape pad 1,48,64,3 --axes=1 --pads=1,1"), "1,50,64,3\n");
}

TEST_F(Command, WindowPrintsPadsAndExtents) {
  EXPECT_EQ(run("halops window 2,9,10,2 --layout=NHWC --kernel=4,4 --explicit-paddings=0,0,0,1,2,3,0,0"),
            "pads=0,0,2,0,0,1,3,0 extents=7,12\n");
  EXPECT_EQ(run("halops window '1,1,?,8' --kernel=3,3 --strides=2,2 --padding=SAME"),
            "pads=0,0,?,0,0,0,?,1 extents=?,4\n");
}

TEST_F(Command, TargetIsForcedFromEitherSide) {
  save("x.npy", HALOPS_FLOAT32, {1, 1, 64, 256}, {1});
  const std::string resize = "resize x.npy -o y.npy --scales=2,2 --verbose";
  EXPECT_THAT(run("halops targets | grep chosen"), HasSubstr(halops_target_name(halops_default_target())));
  for (halops_target target = HALOPS_TARGET_AUTO + 1; target < HALOPS_TARGET_COUNT; ++target) {
    const std::string name = halops_target_name(target);
    if (!halops_target_is_available(target)) {
      expect_refusal(concat("halops --target=", name, ' ', resize), name);
      continue;
    }
    EXPECT_THAT(run(concat("halops --target=", name, ' ', resize)), HasSubstr("isa=" + name));
    EXPECT_THAT(run(concat("halops ", resize, " --target ", name)), HasSubstr("isa=" + name));
    EXPECT_THAT(run(concat("halops targets --target=", name, " | grep chosen")), HasSubstr(name));
  }
}

TEST_F(Command, RefusesBadWords) {
  save("x.npy", HALOPS_UINT8, {4, 4}, {1});
  expect_refusal("halops", "subcommand is missing");
  expect_refusal("halops shape", "halops shape --help");
  expect_refusal("halops rezise", "rezise");
  expect_refusal("halops resize x.npy --sizes=2,2", "--output");
  expect_refusal("halops resize -o y.npy --sizes=2,2", "needs its x");
  expect_refusal("halops resize x.npy x.npy -o y.npy --sizes=2,2", "not expected");
  expect_refusal("halops resize x.npy -o y.npy --sizes=2,2 --bogus=1", "--bogus");
  expect_refusal("halops resize x.npy -o y.npy --sizes=2,2 --sizes=3,3", "--sizes");
  expect_refusal("halops resize x.npy -o y.npy --sizes=2,2 --target=z80", "z80");
  expect_refusal("halops resize x.npy -o y.npy --sizes=2,2 --threads=-1", "--threads");
  expect_refusal("halops resize x.npy -o y.npy '--sizes=?,2'", "?,2");
  expect_refusal("halops shape resize 1,1,1,1,1,1,1,1,1", "at most 8 axes");
}

TEST_F(Command, PassesOnTheLibrarysRefusal) {
  expect_refusal("halops shape resize 4,4 --sizes=2,2 --scales=2,2", "scales");
}

TEST_F(Command, ControlCharactersDoNotBreakTheLine) {
  expect_refusal("halops resize 'a\nb\033.npy' -o y.npy --sizes=2,2", "a\\x0ab\\x1b.npy");
  expect_refusal("halops 'a\nb'", "a\\x0ab");
}

TEST_F(Command, ReportsALostAnswer) { expect_refusal("halops targets >/dev/full", "standard output"); }

TEST_F(Command, LinksNeitherHalideNorLlvm) {
  const std::string libraries = run("ldd \"$(command -v halops)\" | tr A-Z a-z");
  EXPECT_THAT(libraries, HasSubstr("libc.so"));
  EXPECT_THAT(libraries, ::testing::Not(::testing::ContainsRegex("libhalide|libllvm")));
}

}  // namespace
}  // namespace halops::cli
