#include "planning/triangular.hpp"

#include "model/integers.hpp"

namespace kgen {
namespace {

/// A system cut in two, and the general block of T that joins them.
struct Halves {
  TriangularSystem independent;  ///< Its rows of T * X need only its own rows of X.
  TriangularSystem dependent;
  Operand coupling;

  /// dependent = alpha * coupling * independent + beta * dependent.
  [[nodiscard]] Product update(Scalar alpha, Scalar beta) const {
    return {coupling,    independent.x.transposed(),
            dependent.x, {dependent.rows, dependent.cols, independent.rows},
            alpha,       beta};
  }
};

Halves halve(const TriangularSystem& system, std::int64_t unit) {
  const auto& [triangle, x, rows, cols] = system;
  const std::int64_t cut = roundUp(rows / 2, unit);
  const TriangularSystem top{triangle, x, cut, cols};
  const TriangularSystem bottom{triangle.block(cut, cut), x.block(cut, 0), rows - cut, cols};
  Halves halves =
      triangle.view.lower ? Halves{top, bottom, triangle.block(cut, 0)} : Halves{bottom, top, triangle.block(0, cut)};
  halves.coupling = halves.coupling.general();
  return halves;
}

Product productOf(const TriangularSystem& system, Scalar alpha) {
  return {system.triangle, system.x.transposed(), system.x, {system.rows, system.cols, system.rows}, alpha, 0};
}

/// A solver has the triangle as its B, and the right-hand sides as the rows of its C.
Product forSolver(const TriangularSystem& system, Scalar alpha) {
  const Operand unused{.view = {system.x.view.type}};
  return {unused, system.triangle, system.x.transposed(), {system.cols, system.rows, system.rows}, alpha};
}

/// A CPU's solver can multiply too. It needs no copy of X, and its cores have equal shares.
const Strategy* multiplyingSolver(const Planner& planner, const TriangularSystem& system) {
  const Type type = system.x.view.type;
  if (!planner.device().cpu || planner.isStrategyForced() || isNarrow(type) || system.cols > largestSize)
    return nullptr;
  const Strategy* solver = planner.chooseSolver(system.x.view, system.rows, system.cols);
  if (solver == nullptr || system.rows > solver->group.cols) return nullptr;
  // A large triangle goes faster through panels, unless there are only a few strips to pack it for.
  const bool hasFewStrips = system.cols >= solver->item.rows && !solver->packs();
  return system.rows <= 512 || hasFewStrips ? solver : nullptr;
}

std::array<TriangularSystem, 2> halveColumns(const TriangularSystem& system) {
  const auto& [triangle, x, rows, cols] = system;
  const std::int64_t cut = roundUp(cols / 2, 64);
  return {{{triangle, x, rows, cut}, {triangle, x.block(0, cut), rows, cols - cut}}};
}

}  // namespace

void multiplyTriangular(Planner& planner, const TriangularSystem& system, Scalar alpha) {
  if (alpha == 0.0) return planner.multiply(productOf(system, 0));
  if (const Strategy* solver = multiplyingSolver(planner, system))
    return planner.launch(Generator::unsolve, forSolver(system, alpha), *solver);
  if (system.cols <= largestSize && planner.multiplyInPlace(productOf(system, alpha))) return;
  if (system.cols > largestSize || isNarrow(system.x.view.type) ||
      (planner.hasWorkspace() && system.cols > std::max<std::int64_t>(system.rows, 1024))) {
    for (const TriangularSystem& part : halveColumns(system)) multiplyTriangular(planner, part, alpha);
    return;
  }
  const Halves halves = halve(system, system.rows > 256 ? 128 : 2);
  multiplyTriangular(planner, halves.dependent, alpha);
  planner.multiply(halves.update(alpha, 1));
  multiplyTriangular(planner, halves.independent, alpha);
}

void solveTriangular(Planner& planner, const TriangularSystem& system, Scalar alpha) {
  if (alpha == 0.0) return planner.multiply(productOf(system, 0));
  if (system.cols > largestSize) {
    for (const TriangularSystem& part : halveColumns(system)) solveTriangular(planner, part, alpha);
    return;
  }
  const Strategy* solver = planner.chooseSolver(system.x.view, system.rows, system.cols);
  if (solver == nullptr) throw StrategyError("no solver works on this device");
  if (system.rows <= solver->group.cols) return planner.launch(Generator::solve, forSolver(system, alpha), *solver);
  const Halves halves = halve(system, solver->walks() ? solver->item.cols * solver->vector : solver->group.cols);
  solveTriangular(planner, halves.independent, alpha);
  planner.multiply(halves.update(-1, alpha));
  solveTriangular(planner, halves.dependent, 1);
}

}  // namespace kgen
