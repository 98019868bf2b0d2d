#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/strategy.hpp"
#include "model/view.hpp"

namespace kgen {

/// The planner chooses a `Strategy` for those up to `solve`. The others have one shape for each device.
enum class Generator : std::uint8_t {
  matmul,
  pack,
  solve,
  copy,
  store,
  fill,
  map,
  reduce,
  combine,
  makeRotation,
  matvec,
  rankUpdate,
  solveVector,
  probe
};

/// What a generator that serves several routines computes.
enum class Operation : std::uint8_t {
  none,
  swap,
  scal,
  copy,
  axpy,
  rot,
  rotm,
  dot,
  nrm2,
  asum,
  amax,
  bothWays,     ///< A matvec or a rank update also takes the mirror image.
  sumColumns,   ///< A matvec whose x is all ones.
  sumParts,     ///< As `sumColumns`, where each column is a matrix and y is C.
  sumFewParts,  ///< The same, with an item for each element.
  shortLines,   ///< A matvec or a rank-one update of a narrow band or a thin matrix.
  chained,      ///< A vector solve whose groups wait for each other.
};

constexpr bool sumsParts(Operation operation) {
  return operation == Operation::sumParts || operation == Operation::sumFewParts;
}

enum class Batching : std::uint8_t {
  none,
  strided,
  listed,  ///< A buffer holds the offsets of A, B and C for each product.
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
  Strategy strategy{};
  Extent gate{};  ///< If not empty, only the tiles of this size that a sliced product flagged are computed.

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

/// The memory objects of a launch. `scratch` holds tile flags, tensor maps or partial results.
enum class Role : std::uint8_t { a, b, c, x, y, panelA, panelB, scratch, offsets };
inline constexpr std::size_t roleCount = 9;

constexpr std::string_view nameOf(Role role) {
  return std::array{"A", "B", "C", "X", "Y", "PanelsA", "PanelsB", "Scratch", "Offsets"}[std::to_underlying(role)];
}

/// The last product of a strided batch has `shortfall` less than `k`.
/// `block` is the sizes' `batch`, in which a matvec has the rows of a group. `count` is `m` as a `long`.
/// `offset`, `ld` and `stride` are `long` and count elements; other integers are `int`.
enum class Field : std::uint8_t {
  m,
  n,
  k,
  shortfall,
  block,
  count,
  alpha,
  beta,
  buffer,
  offset,
  ld,
  stride,
  diagonal,
  lowest,
  highest
};

struct Parameter {
  Field field;
  Role role = Role::a;  ///< For `buffer` and the fields after it.

  bool operator==(const Parameter&) const = default;
};

/// As a kernel declares it, such as "ldA".
std::string nameOf(Parameter parameter);

/// Work-groups lie along the first dimension of an NDRange; `Range` counts them in all three.
using Range = std::array<std::int64_t, 3>;

/// Source, argument list and launch geometry. With all arguments zero, a kernel touches no global memory.
struct Kernel {
  std::string name;
  std::vector<std::string> preamble;  ///< Pragmas and helper functions, which kernels in one file share.
  std::string definition;
  std::vector<Parameter> parameters;
  int groupItems = 1;
  std::function<Range(const Sizes&)> groupCounts;
  /// If set, the PTX that the driver compiles must get this `.target` and lose each `hiddenPtxMarker`.
  std::string ptxTarget;
};

/// Starts a line of PTX that the driver's own target would reject.
inline constexpr std::string_view hiddenPtxMarker = "//@";

/// One compilable file.
std::string sourceOf(std::span<const Kernel> kernels);

/// The operands in words.
std::string describeProblem(const KernelSpec& spec);

}  // namespace kgen
