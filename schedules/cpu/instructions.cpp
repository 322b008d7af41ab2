#include "schedules/cpu/instructions.h"

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace halops::schedules::cpu {

using namespace Halide;
using namespace Halide::Internal;

namespace {

// One of LLVM's intrinsics, of two operands.
struct Instruction {
  std::string name;
  Type result, operand;
};

// All of them pick within 16 bytes, and give zero for tables::kNoByte.
std::optional<Instruction> byte_shuffle(const Target& target) {
  const auto on_bytes = [](const char* name, int lanes) {
    return Instruction{name, UInt(8, lanes), UInt(8, lanes)};
  };
  if (target.arch == Target::ARM) return on_bytes("llvm.aarch64.neon.tbl1.v16i8", 16);
  if (target.has_feature(Target::AVX512_Skylake)) return on_bytes("llvm.x86.avx512.pshuf.b.512", 64);
  if (target.has_feature(Target::AVX2)) return on_bytes("llvm.x86.avx2.pshuf.b", 32);
  if (target.has_feature(Target::SSE41)) return on_bytes("llvm.x86.ssse3.pshuf.b.128", 16);
  return {};
}

// To int16 or uint8. Vectors of 16 bytes are simply joined, which Halide does well.
std::optional<Instruction> pack(Type narrow, const Target& target) {
  const auto of_width = [&](const std::string& prefix, const char* suffix, int bytes) {
    const int lanes = bytes / narrow.bytes();
    return Instruction{prefix + (narrow == Int(16) ? "packssdw" : "packuswb") + suffix,
                       narrow.with_lanes(lanes), Int(2 * narrow.bits(), lanes / 2)};
  };
  if (target.has_feature(Target::AVX512_Skylake)) return of_width("llvm.x86.avx512.", ".512", 64);
  if (target.has_feature(Target::AVX2)) return of_width("llvm.x86.avx2.", "", 32);
  return {};
}

// The code generator keeps its table of instructions protected.
struct InstructionTable : CodeGen_LLVM {
  static void add(CodeGen_LLVM& generator, const Instruction& instruction) {
    using Declare = llvm::Function* (CodeGen_LLVM::*)(const std::string&, const Type&, const std::string&,
                                                      std::vector<Type>, bool);
    const auto declare = static_cast<Declare>(&InstructionTable::declare_intrin_overload);
    const auto& [name, result, operand] = instruction;
    (generator.*declare)("taught " + name, result, name, {operand, operand}, false);
  }
};

// Only the nodes that the code generator visits can reach it. This node is a leaf, so that no later pass
// rebuilds it.
struct Lesson : IntImm {
  explicit Lesson(Instruction taught) : instruction(std::move(taught)) {
    type = Int(32);
    value = 0;
  }

  void accept(IRVisitor* visitor) const override {
    if (auto* generator = dynamic_cast<CodeGen_LLVM*>(visitor))
      InstructionTable::add(*generator, instruction);
    IntImm::accept(visitor);
  }

  Instruction instruction;
};

// A stage has `vectors` for each vector of the result, and this is the nth of them.
struct Operand {
  Func stage;
  int nth = 0, vectors = 1;
};

class ByInstruction : public IRMutator {
 public:
  ByInstruction(const Func& stage, Instruction instruction, std::array<Operand, 2> operands)
      : name_(stage.name()), instruction_(std::move(instruction)), operands_(std::move(operands)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const Store* op) override {
    if (op->name != name_) return IRMutator::visit(op);
    const Type type = op->value.type();
    const auto* ramp = op->index.as<Ramp>();
    const int bytes = bytes_of(type);
    _halide_user_assert(ramp != nullptr && is_const(ramp->base) && bytes % bytes_of(instruction_.result) == 0)
        << name_ << " is not made in whole vectors, in registers";
    const auto vector = static_cast<int>(*as_const_int(ramp->base) / type.lanes());
    // A schedule's vectors may be wider than the target's.
    std::vector<Expr> pieces;
    for (int offset = 0; offset < bytes; offset += bytes_of(instruction_.result)) {
      pieces.push_back(
          Call::make(instruction_.result, "taught " + instruction_.name,
                     {load(operands_[0], vector, bytes, offset), load(operands_[1], vector, bytes, offset)},
                     Call::PureExtern));
    }
    return Block::make(Evaluate::make(Expr(new Lesson(instruction_))),
                       Store::make(name_, reinterpret(type, Shuffle::make_concat(pieces)), op->index,
                                   op->param, op->predicate, op->alignment));
  }

  static int bytes_of(Type type) { return type.lanes() * type.bytes(); }

  Expr load(const Operand& operand, int vector, int vector_bytes, int offset) const {
    const int element = operand.stage.type().bytes();
    const int lanes = bytes_of(instruction_.operand) / element;
    const Expr index =
        Ramp::make(((vector * operand.vectors + operand.nth) * vector_bytes + offset) / element, 1, lanes);
    return reinterpret(instruction_.operand,
                       Load::make(operand.stage.type().with_lanes(lanes), operand.stage.name(), index, {}, {},
                                  const_true(lanes), {}));
  }

  std::string name_;
  Instruction instruction_;
  std::array<Operand, 2> operands_;
};

}  // namespace

void shuffle_by_table(Pipeline pipeline, const algorithms::LookUp& stages, const Target& target) {
  if (const auto instruction = byte_shuffle(target))
    pipeline.add_custom_lowering_pass(
        new ByInstruction(stages.picked, *instruction, {{{stages.windows}, {stages.picks}}}));
}

void pack_in_turns(Pipeline pipeline, const algorithms::Narrowing& stages, const Target& target) {
  const auto& [wide, narrow] = stages;
  if (const auto instruction = pack(narrow.type(), target))
    pipeline.add_custom_lowering_pass(
        new ByInstruction(narrow, *instruction, {{{wide, 0, 2}, {wide, 1, 2}}}));
}

}  // namespace halops::schedules::cpu
