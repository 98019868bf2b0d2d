#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/strategy.hpp"
#include "model/view.hpp"

namespace kgen {

enum class Generator : std::uint8_t {
  matmul,
  measure,
  judge,
  pack,
  rebuild,
  solve,
  unsolve,  ///< Multiplies by a triangle in place, in the manner of a CPU's solver.
  copy,
  store,
  fill,
  fold,
  map,
  reduce,
  combine,
  makeRotation,
  matvec,
  rankUpdate,
  solveVector,
  probe
};

constexpr bool usesSolver(Generator generator) {
  return generator == Generator::solve || generator == Generator::unsolve;
}

/// Whether the planner chooses a `Strategy` for it. The others have one shape for each device.
constexpr bool followsStrategy(Generator generator) {
  using enum Generator;
  return usesSolver(generator) || std::ranges::contains(std::array{matmul, measure, judge, pack, rebuild}, generator);
}

/// What a generator that serves several routines computes.
enum class Operation : std::uint8_t {
  none,
  swap,
  scal,
  copy,
  axpy,
  rot,
  rotm,
  had,
  dot,
  nrm2,
  asum,
  sum,
  amax,
  amin,
  max,
  min,
  bothWays,     ///< A matvec or a rank update also takes the mirror image.
  sumColumns,   ///< A matvec whose x is all ones.
  sumParts,     ///< As `sumColumns`, where each column is a matrix and y is C.
  sumFewParts,  ///< The same, with an item for each element.
  shortLines,   ///< A matvec or a rank-one update of a narrow band or a thin matrix.
  chained,      ///< A vector solve whose groups wait for each other.
  gram,         ///< A product whose B is A, so that the two share their measures and panels.
  packAhead,    ///< Measures and packs all of A, for later products.
  packedAhead,  ///< One of those.
};

constexpr bool sumsParts(Operation operation) {
  return operation == Operation::sumParts || operation == Operation::sumFewParts;
}

/// Whether a reduction gives an element's index.
constexpr bool findsIndex(Operation operation) {
  using enum Operation;
  return std::ranges::contains(std::array{amax, amin, max, min}, operation);
}

enum class Batching : std::uint8_t {
  none,
  strided,
  listed,  ///< A buffer holds the offsets of A, B and C for each product.
  /// That list also has each product's alpha and beta. A launch whose own beta is 1 adds to C instead.
  scaled,
};

constexpr bool isListed(Batching batching) { return batching == Batching::listed || batching == Batching::scaled; }

/// Where a product's entry of the list has what, in units of 64 bits.
struct ListEntry {
  static constexpr int alpha = 3;
  static constexpr int beta = 5;
  static constexpr int sizeFor(Batching batching) { return batching == Batching::scaled ? 7 : 3; }
};

enum class Activation : std::uint8_t { none, relu, gelu, silu };

/// What a kernel does to each element of C before it stores it, in this order.
struct Fused {
  bool scales = false;  ///< Multiplies it by a float for its row,
  bool bias = false;    ///< and adds an element for that row.
  Activation activation = Activation::none;
  bool residual = false;                     ///< Adds the element of a matrix like C.
  std::array<std::uint8_t, 9> expression{};  ///< The hash of a user's epilogue, if there is one.

  bool operator==(const Fused&) const = default;

  [[nodiscard]] bool hasExpression() const { return expression != Fused{}.expression; }
};

/// All that a kernel is specialised on. It has no padding, so its bytes are its cache key.
///
/// In level 3 the product is C = alpha * A * transpose(B) + beta * C: A is m x k and B is n x k, so that code can treat
/// the two alike. A matmul's C is column-major.
struct KernelSpec {
  Generator generator = Generator::matmul;
  Batching batching = Batching::none;
  Operation operation = Operation::none;
  View a{};
  View b{};
  View c{};
  Fused fused{};
  Strategy strategy{};
  Extent gate{};        ///< If not empty, only the tiles of this size that a guarded product flagged are computed.
  int accessBytes = 0;  ///< What a fill or a probe moves at once,
  int accesses = 0;     ///< and how often an item of a probe does.

  bool operator==(const KernelSpec&) const = default;
};

/// The largest m, n or k of one launch. Kernels count in `int` and address in `long`.
inline constexpr std::int64_t largestSize = std::int64_t{1} << 29;

template <class Integer>
struct SizesOf {
  Integer m = 0;
  Integer n = 0;
  Integer k = 0;
  Integer batch = 1;
};
using Sizes = SizesOf<std::int64_t>;

/// The memory objects of a launch. `scratch` holds tile flags, tensor maps or partial results, `gate` the flags of the
/// guard before a fallback, and `sums` what the passes of a scheme or the parts of K leave. `arrivals` counts those
/// parts for each tile, and is zero between launches.
enum class Role : std::uint8_t {
  a,
  b,
  c,
  x,
  y,
  panelA,
  panelB,
  scratch,
  offsets,
  measures,
  gate,
  sums,
  arrivals,
  packedMeasures,
  scales,
  bias,
  residual
};
inline constexpr std::size_t roleCount = 17;

constexpr std::string_view nameOf(Role role) {
  return std::array{"A",       "B",       "C",        "X",    "Y",    "PanelsA",  "PanelsB",
                    "Scratch", "Offsets", "Measures", "Gate", "Sums", "Arrivals", "PackedMeasures",
                    "Scales",  "Bias",    "Residual"}[std::to_underlying(role)];
}

/// The arguments that only one kind of kernel has.
struct OwnArguments {
  struct {
    std::int64_t shortfall = 0;  ///< By which the K of the last product of a strided batch is less.
    std::int64_t parts = 0;      ///< If not 0, the batch is so many parts of one K, and the launch adds them up.
  } batch{};
  struct {
    std::int64_t count = 0;
    std::int64_t groups = 0;  ///< Those of a reduction's first launch.
    std::int64_t firstIndex = 1;
  } vectors{};
  struct {
    double cosine = 0;
    double sine = 0;
  } rotation{};
  struct {
    std::int64_t blockRows = 0;   ///< A group takes so many rows,
    std::int64_t shares = 0;      ///< and one of so many shares of the columns.
    std::int64_t outputRows = 0;  ///< Those of C, if the parts of a product are summed.
  } matvec{};
  std::array<std::int64_t, 2> pattern{};  ///< The bytes with which to fill.
  struct {
    std::int64_t row = 0;  ///< Where C starts in the matrix that a user's epilogue knows.
    std::int64_t col = 0;
  } corner{};
};

/// The kinds of kernel argument. Offsets, leading dimensions and strides count elements.
// clang-format off
enum class Field : std::uint8_t {
  m, n, k, shortfall, parts, groups, firstIndex, shares, blockRows, outputRows, count, pattern, alpha, beta, cosine, sine,
  firstRow, firstCol, buffer, origin, offset, ld, stride, placeInList, diagonal, lowest, highest,
  // Of patches. `parts/patches.hpp` describes them.
  corner, alongY, alongX, byOutputs, byLines, byWindow, byTaps, byStrideY, byStrideX
};
// clang-format on

struct FieldTraits {
  std::string_view name;
  std::string_view type;  ///< In OpenCL C, unless that depends on the operands.
  bool ofOperand = false;
};

const FieldTraits& traitsOf(Field field);

struct Parameter {
  Field field;
  Role role = Role::a;  ///< If the field is an operand's.

  bool operator==(const Parameter&) const = default;
};

/// As a kernel declares it, such as "ldA".
std::string nameOf(Parameter parameter);

/// Work-groups lie along the first dimension of an NDRange; `Range` counts them in all three.
using Range = std::array<std::int64_t, 3>;
using GroupCounts = std::function<Range(const Sizes&, const OwnArguments&)>;

/// Source, argument list and launch geometry. With all arguments zero, a kernel touches no global memory.
struct Kernel {
  std::string name;
  std::vector<std::string> preamble;  ///< Pragmas and helper functions, which kernels in one file share.
  std::string definition;
  std::vector<Parameter> parameters;
  int groupItems = 1;
  GroupCounts groupCounts;
  /// If set, the binary that the driver compiles must go through this, and be built again.
  std::string (*patchBinary)(std::string) = nullptr;
  /// If set, the process must ask the system for AMX's registers before the kernel runs.
  bool needsTileRegisters = false;
};

/// One compilable file.
std::string sourceOf(std::span<const Kernel> kernels);

/// The operands in words.
std::string describeProblem(const KernelSpec& spec);

}  // namespace kgen
