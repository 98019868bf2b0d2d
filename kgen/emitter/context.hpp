#pragma once

#include <optional>
#include <set>

#include "emitter/expr.hpp"
#include "model/device.hpp"
#include "model/integers.hpp"
#include "model/kernel.hpp"
#include "model/user_epilogue.hpp"

namespace kgen {

/// What follows the name of a type or a built-in function to make it that of a vector: "4", or nothing for one lane.
std::string laneSuffix(int lanes);

/// The OpenCL C type of `lanes` scalars that hold elements of `type` in registers, such as "float4".
std::string registerType(Type type, int lanes);

/// The OpenCL C type of one element in registers.
inline std::string elementType(Type type) { return registerType(type, partsOf(type)); }

inline Expr oneOf(Type type) { return cast(elementType(type), isComplex(type) ? Expr("1, 0") : 1); }

/// The same bits as another type, or a vector of that.
inline Expr bitsAs(std::string_view type, int lanes, const Expr& value) {
  return call("as_" + std::string(type) + laneSuffix(lanes), {value});
}
inline Expr converted(std::string_view type, int lanes, const Expr& value) {
  return call("convert_" + std::string(type) + laneSuffix(lanes), {value});
}

/// A vector of integers in which each run of `each` lanes holds its number: 0, 1, 2 and so on.
Expr laneNumbers(std::string_view vectorType, int lanes, int each = 1);

/// Writes one kernel and its helpers as indented OpenCL C 1.2.
class KgenContext {
 public:
  using Body = std::function<void()>;
  using LoopBody = std::function<void(const Expr&)>;

  static constexpr int unrollFully = -1;

  KgenContext(const Device& device, const KernelSpec& spec, const UserEpilogue* epilogue = nullptr);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const KernelSpec& spec() const { return spec_; }
  [[nodiscard]] bool hasEpilogue() const { return epilogue_ != nullptr; }
  /// The user's epilogue of one element of the kernel's C.
  Expr epilogue(const Expr& value, const Expr& row, const Expr& col);

  /// Each of these adds an argument to the kernel when it is first asked for.
  SizesOf<Expr> sizes();
  Expr scalar(Field field);
  Expr field(Role role, Field field);
  Expr buffer(Role role, std::string_view pointerType);
  /// Where the operand starts for this group's product of the batch.
  Expr offsetInBatch(Role role);

  /// Declarations return the name, made unique. An `int` constant whose value is known folds away instead.
  Expr constant(std::string_view type, std::string_view name, const Expr& value);
  Expr integer(std::string_view name, const Expr& value);
  Expr variable(std::string_view type, std::string_view name, const Expr& value);
  Expr array(std::string_view type, std::string_view name, int size, int alignment = 0);
  /// Declares local memory at the top of the kernel, once for each name and size.
  Expr localArray(std::string_view type, std::string_view name, int size);

  void line(std::string_view text);
  void comment(std::string_view text);
  void statement(const Expr& expr);
  void assign(const Expr& target, const Expr& value);
  void barrier();

  /// A constant condition emits only its branch.
  void ifThen(const Expr& condition, const Body& then, const Body& otherwise = {});
  /// Runs a jump such as "continue" or "return 0" if the condition holds.
  void jumpIf(const Expr& condition, std::string_view jump);
  /// An `unroll` of 0 leaves unrolling to the compiler.
  void forRange(std::string_view name, const Expr& begin, const Expr& end, const Expr& step, const LoopBody& body,
                int unroll = 0);
  void block(std::string_view head, const Body& body);

  /// Defines a function unless one of that name exists, and returns the name. The name must determine the body.
  std::string helper(std::string_view result, const std::string& name, std::string_view parameters, const Body& body);
  /// Adds text at file scope, once.
  void preamble(const std::string& text);
  /// Asks that the compiled binary be changed before use. `how` says that in words.
  void patchBinary(std::string (*patch)(std::string), std::string_view how);
  void needTileRegisters();

  /// That of the strategy's instruction.
  Spelling& spelling();

  /// Ends the kernel. `groups` says in words what `groupCounts` counts.
  Kernel finish(std::string_view name, int groupItems, std::string_view groups, GroupCounts groupCounts);

 private:
  struct Function {
    std::string text;
    int depth = 1;
    std::set<std::string> names;
  };

  struct Declared {
    Parameter parameter;
    std::string declaration;
  };

  std::string uniqueName(std::string_view stem);
  Expr listed(const Expr& place);
  Expr listedScalar(int place);
  Expr parameter(Parameter parameter, std::string_view type);
  void indented(const Body& body);
  /// Leaves only a call in the kernel, and returns the definition of the function that it calls.
  std::string moveToFunction(const std::string& name, std::string parameters, std::string arguments);

  const Device& device_;
  KernelSpec spec_;
  const UserEpilogue* epilogue_;
  Kernel kernel_;
  Function function_;
  std::vector<Declared> parameters_;
  std::set<std::string> helpers_;
  std::optional<Expr> depth_;
  std::vector<Expr> ownScalars_;  ///< Alpha and beta, if they come from the batch's list.
  std::shared_ptr<Spelling> spelling_;
  std::string buildNote_;
  bool hasLocalMemory_ = false;  ///< Which only the kernel itself may declare.
};

inline Expr groupId(int dimension) { return cast("int", call("get_group_id", {dimension})); }
inline Expr groupCount(int dimension) { return cast("int", call("get_num_groups", {dimension})); }
inline Expr localId() { return cast("int", call("get_local_id", {0})); }

/// The NDRange dimension that counts the products of a batch.
inline constexpr int batchDimension = 2;

}  // namespace kgen
