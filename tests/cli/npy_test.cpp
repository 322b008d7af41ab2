// .npy files, spelled out byte by byte.
#include "refusal.h"
#include "session.h"

namespace halops::cli {
namespace {

using namespace std::string_literals;

std::string npy(const std::string& header, const std::string& data, char version = 1) {
  return concat("\x93NUMPY", version, '\0', static_cast<char>(header.size()),
                std::string(version == 1 ? 1 : 3, '\0'), header, data);
}

std::string header(const std::string& descr, const std::string& shape, const char* fortran_order = "False") {
  return concat("{'descr': '", descr, "', 'fortran_order': ", fortran_order, ", 'shape': (", shape, "), }\n");
}

class Npy : public Session {
 protected:
  static Tensor through_halops(const std::string& bytes) {
    write_file("x.npy", bytes);
    return result_of("halops pad x.npy --axes=0 --pads=0,0");
  }

  static void expect_unreadable(const std::string& bytes, const std::string& reason) {
    write_file("x.npy", bytes);
    expect_refusal("halops pad x.npy --axes=0 --pads=0,0 -o y.npy", reason);
  }
};

TEST_F(Npy, WritesWhatNumPyWrites) {
  std::string padded = header("<i2", "2,");
  padded.insert(padded.size() - 1, 118 - padded.size(), ' ');
  const std::string file = npy(padded, "\1\0\2\0"s);
  through_halops(file);
  EXPECT_EQ(read_file("result.npy"), file);
}

TEST_F(Npy, ReadsEveryTypeInBothByteOrders) {
  struct Type {
    const char* code;
    halops_dtype dtype;
    std::string big_endian_one;
  };
  const std::vector<Type> types = {
      {"b1", HALOPS_BOOL, "\1"},
      {"i1", HALOPS_INT8, "\1"},
      {"u1", HALOPS_UINT8, "\1"},
      {"i2", HALOPS_INT16, "\0\1"s},
      {"u2", HALOPS_UINT16, "\0\1"s},
      {"i4", HALOPS_INT32, "\0\0\0\1"s},
      {"u4", HALOPS_UINT32, "\0\0\0\1"s},
      {"i8", HALOPS_INT64, "\0\0\0\0\0\0\0\1"s},
      {"u8", HALOPS_UINT64, "\0\0\0\0\0\0\0\1"s},
      {"f2", HALOPS_FLOAT16, "\x3c\0"s},
      {"f4", HALOPS_FLOAT32, "\x3f\x80\0\0"s},
      {"f8", HALOPS_FLOAT64, "\x3f\xf0\0\0\0\0\0\0"s},
  };
  for (const auto& [code, dtype, big] : types) {
    const std::string little(big.rbegin(), big.rend());
    const Tensor ones = tensor_of(dtype, {2}, {1});
    expect_same(through_halops(npy(header(">"s + code, "2,"), big + big)), ones);
    expect_same(through_halops(npy(header("<"s + code, "2,"), little + little)), ones);
  }
}

TEST_F(Npy, MovesAnyElementOfUpToEightBytes) {
  const std::vector<std::pair<std::string, size_t>> types = {
      {"<c8", 8}, {">c8", 8}, {"<M8[ns]", 8}, {"<m8", 8}, {"<U1", 4},
      {"<U2", 8}, {"|S4", 4}, {"<V2", 2},     {"|V1", 1}, {"<f1", 1}};
  for (const auto& [descr, width] : types) {
    const std::string a = "abcdefgh"s.substr(0, width);
    const std::string b = "ABCDEFGH"s.substr(0, width);
    write_file("x.npy", npy(header(descr, "1, 2"), a + b));
    write_file("value.npy", npy(header(descr, ""), b));
    for (const auto& [command, elements] :
         {std::pair{"pad x.npy --pads=0,1,0,0", concat(std::string(width, '\0'), a, b)},
          {"pad x.npy value.npy --pads=0,1,0,0", concat(b, a, b)},
          {"resize x.npy --scales=1,2 --mode=nearest", concat(a, a, b, b)},
          {"affine-sample x.npy --theta=-1,0,0,0,1,0 --sizes=1,2 --mode=nearest", b + a}}) {
      run(concat("halops ", command, " -o y.npy"));
      EXPECT_THAT(read_file("y.npy"), HasSubstr("'descr': '" + descr + "'"));
      EXPECT_EQ(read_file("y.npy").substr(128), elements) << descr << ' ' << command;
    }
  }
  write_file("x.npy", npy(header("<c8", "1, 1, 1, 1"), "abcdefgh"));
  run("halops depth-to-space x.npy --block-size=1 -o y.npy");
  EXPECT_EQ(read_file("y.npy").substr(128), "abcdefgh");
}

TEST_F(Npy, NeverComputesWithElementsThatItOnlyMoves) {
  write_file("x.npy", npy(header("|V1", "1, 2"), "ab"));
  save("one.npy", HALOPS_UINT8, {1}, {1});
  for (const char* command :
       {"resize x.npy --scales=1,2", "dilation2d x.npy --box=1", "pad x.npy --pads=0,1,0,0 --value=1",
        "resize x.npy --scales=1,2 --mode=nearest --out-dtype=float32",
        "affine-sample x.npy --theta=1,0,0,0,1,0 --sizes=1,2",
        "affine-sample x.npy --theta=1,0,0,0,1,0 --sizes=1,2 --mode=nearest --fill=1",
        "pad x.npy one.npy --pads=0,1,0,0", "pad one.npy x.npy --pads=0,1", "dilation2d one.npy x.npy",
        "preprocess x.npy --sizes=2,2"}) {
    expect_refusal(concat("halops ", command, " -o y.npy"), "'|V1'");
  }
  expect_refusal("halops pad x.npy --pads=0,0,0,0 -o y.png", "'|V1'");
}

TEST_F(Npy, ReadsFortranOrder) {
  expect_same(through_halops(npy(header("|u1", "2, 3, 2", "True"), "\0\6\2\10\4\12\1\7\3\11\5\13"s)),
              tensor_of(HALOPS_UINT8, {2, 3, 2}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
}

TEST_F(Npy, ConvertsAMaskInFortranOrder) {
  save("x.npy", HALOPS_UINT8, {2, 2}, {1, 2, 3, 4});
  write_file("mask.npy", npy(header("|u1", "2, 2", "True"), "\0\1\0\0"s));
  EXPECT_EQ(values_of(result_of("halops dilation2d x.npy mask.npy")), Values{3});
}

TEST_F(Npy, ReadsEveryVersionAndSpellingOfTheHeader) {
  const Tensor expected = tensor_of(HALOPS_UINT8, {1, 2}, {7, 8});
  expect_same(through_halops(npy(header("|u1", "1, 2"), "\7\10", 2)), expected);
  expect_same(through_halops(npy(header("|u1", "1, 2"), "\7\10", 3)), expected);
  expect_same(through_halops(npy(R"({"shape":(1L,2L),"fortran_order":False,"descr":"u1"})", "\7\10")),
              expected);
}

TEST_F(Npy, ReadsEmptyArraysAndScalars) {
  expect_same(through_halops(npy(header("<f4", "3, 0"), "")), Tensor(HALOPS_FLOAT32, {3, 0}));
  write_file("scalar.npy", npy(header("|u1", ""), "\5"));
  expect_same(load_npy("scalar.npy"), tensor_of(HALOPS_UINT8, {}, {5}));
}

TEST_F(Npy, RefusesEveryTruncation) {
  const std::string file = npy(header("<u2", "2,"), "abcd");
  for (size_t length = 0; length < file.size(); ++length) {
    expect_unreadable(file.substr(0, length), length < 6 ? "not a .npy file" : "truncated");
  }
}

TEST_F(Npy, RefusesWhatItDoesNotKnow) {
  expect_unreadable("PK\3\4 a zip archive", "not a .npy file");
  expect_unreadable(npy(header("|u1", "1,"), "a", 4), "version 4");
  expect_unreadable(npy(header("<c16", "1,"), "abcdefghabcdefgh"), "'<c16'");
  expect_unreadable(npy(header("|S3", "1,"), "abc"), "'|S3'");
  expect_unreadable(npy(header("|O", "1,"), "abcdefgh"), "'|O'");
  expect_unreadable(npy(header("", "1,"), "a"), "''");
  expect_unreadable(npy("{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", "abcd"),
                    "records");
  expect_unreadable(npy("{'descr': '|u1', 'shape': (1,)}", "a"), "malformed");
  expect_unreadable(npy("{'descr", ""), "malformed");
  expect_refusal("halops pad missing.npy --pads=0,0 -o y.npy", "No such file");
}

TEST_F(Npy, RefusesSizesPastALimit) {
  expect_unreadable(npy(header("<f4", "100000, 100000"), ""), "limit of 8 GiB");
  expect_unreadable(npy(header("<f8", "2147483647, 2147483647, 2147483647"), ""), "limit of 8 GiB");
  expect_unreadable(npy(header("|u1", "0, 2147483648"), ""), "2^31");
  expect_unreadable(npy(header("|u1", "-2,"), ""), "2^31");
  expect_unreadable(npy(header("|u1", "1,1,1,1,1,1,1,1,1"), "a"), "9 axes");
  expect_unreadable("\x93NUMPY\2\0\xff\xff\xff\xff"s, "limit of 10000");
}

TEST_F(Npy, SaysHowMuchIsMissing) {
  write_file("x.npy", npy(header("|u1", "80000, 80000"), "abc"));
  expect_refusal("halops pad x.npy --pads=0,0,0,0 -o y.npy", "3 bytes are left, expected 6400000000");
}

}  // namespace
}  // namespace halops::cli
