#include "planning/routines.hpp"
#include "planning/triangular.hpp"

namespace kgen {

void planLevel3(Planner& planner, const Call& call, const Operands& operands) {
  const Operand a = applied(call.transA, operands[0]);
  const Operand b = applied(call.isRankK() ? call.transA : call.transB, operands[1]);
  const Operand& c = operands[2];
  const std::int64_t m = toSigned(call.m);
  const std::int64_t n = toSigned(call.n);
  const std::int64_t k = toSigned(call.depth());
  const bool left = call.side == clblasLeft;
  const auto partner = [&](const Operand& operand) { return call.isHermitian() ? operand.conjugated() : operand; };

  const TriangularSystem system =
      left ? TriangularSystem{a, b, m, n} : TriangularSystem{a.transposed(), b.transposed(), n, m};

  switch (call.routine) {
    case Routine::gemm:
      return planner.multiply({.a = a,
                               .b = b.transposed(),
                               .c = c,
                               .sizes = {m, n, k, toSigned(call.batch)},
                               .alpha = call.alpha,
                               .beta = call.batching == Batching::scaled ? 0 : call.beta,
                               .batching = call.batching,
                               .scalars = call.scalars});
    case Routine::symm:
    case Routine::hemm:
      return planner.multiply({left ? a : b, (left ? b : a).transposed(), c, {m, n, k}, call.alpha, call.beta});
    case Routine::syrk:
    case Routine::herk:
      return planner.multiply({.a = a,
                               .b = partner(a),
                               .c = c,
                               .sizes = {n, n, k},
                               .alpha = call.alpha,
                               .beta = call.beta,
                               .isGram = !call.isHermitian()});
    case Routine::syr2k:
    case Routine::her2k:
      return planner.addUp(
          std::array{Product{a, partner(b), c, {n, n, k}, call.alpha, call.beta},
                     Product{b, partner(a), c, {n, n, k}, call.isHermitian() ? std::conj(call.alpha) : call.alpha, 1}});
    case Routine::trmm:
      return multiplyTriangular(planner, system, call.alpha);
    default:
      return solveTriangular(planner, system, call.alpha);
  }
}

}  // namespace kgen
