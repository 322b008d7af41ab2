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
std::optional<Instruction> shuffle_by_table(const Target& target) {
  const auto on_bytes = [](const char* name, int lanes) {
    return Instruction{name, UInt(8, lanes), UInt(8, lanes)};
  };
  if (target.arch == Target::ARM) return on_bytes("llvm.aarch64.neon.tbl1.v16i8", 16);
  if (target.has_feature(Target::AVX512_Skylake)) return on_bytes("llvm.x86.avx512.pshuf.b.512", 64);
  if (target.has_feature(Target::AVX2)) return on_bytes("llvm.x86.avx2.pshuf.b", 32);
  if (target.has_feature(Target::SSE41)) return on_bytes("llvm.x86.ssse3.pshuf.b.128", 16);
  return {};
}

// Takes 16 bytes of each operand in turns. Halide would sort the lanes, and LLVM fail to cancel that.
std::optional<Instruction> pack_in_turns(const Target& target) {
  if (target.has_feature(Target::AVX512_Skylake))
    return {{"llvm.x86.avx512.packssdw.512", Int(16, 32), Int(32, 16)}};
  if (target.has_feature(Target::AVX2)) return {{"llvm.x86.avx2.packssdw", Int(16, 16), Int(32, 8)}};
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

// It shows itself only to the nodes that it visits. This one is a leaf, so that no later pass rebuilds it.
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

// One of the vectors of a stage.
struct Operand {
  Func stage;
  int vector = 0;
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
    _halide_user_assert(equal(op->index, Ramp::make(0, 1, type.lanes()))) << name_ << " is several vectors";
    const int bytes = bytes_of(type);
    _halide_user_assert(bytes % bytes_of(instruction_.result) == 0) << name_ << " fills no vector";
    // A schedule's vectors may be wider than the target's.
    std::vector<Expr> pieces;
    for (int offset = 0; offset < bytes; offset += bytes_of(instruction_.result)) {
      pieces.push_back(Call::make(instruction_.result, "taught " + instruction_.name,
                                  {load(operands_[0], bytes, offset), load(operands_[1], bytes, offset)},
                                  Call::PureExtern));
    }
    return Block::make(Evaluate::make(Expr(new Lesson(instruction_))),
                       Store::make(name_, reinterpret(type, Shuffle::make_concat(pieces)), op->index,
                                   op->param, op->predicate, op->alignment));
  }

  static int bytes_of(Type type) { return type.lanes() * type.bytes(); }

  Expr load(const Operand& operand, int vector_bytes, int offset) const {
    const int element = operand.stage.type().bytes();
    const int lanes = bytes_of(instruction_.operand) / element;
    const Expr index = Ramp::make((operand.vector * vector_bytes + offset) / element, 1, lanes);
    return reinterpret(instruction_.operand,
                       Load::make(operand.stage.type().with_lanes(lanes), operand.stage.name(), index, {}, {},
                                  const_true(lanes), {}));
  }

  std::string name_;
  Instruction instruction_;
  std::array<Operand, 2> operands_;
};

}  // namespace

void teach_instructions(Pipeline pipeline, const algorithms::TermPass& stages, const Target& target) {
  if (const auto shuffle = shuffle_by_table(target)) {
    const auto& [windows, picks, picked] = stages.look_up;
    pipeline.add_custom_lowering_pass(new ByInstruction(picked, *shuffle, {{{windows}, {picks}}}));
  }
  if (const auto pack = pack_in_turns(target); pack && stages.narrowing) {
    const auto& [wide, narrow] = *stages.narrowing;
    pipeline.add_custom_lowering_pass(new ByInstruction(narrow, *pack, {{{wide, 0}, {wide, 1}}}));
  }
}

}  // namespace halops::schedules::cpu
