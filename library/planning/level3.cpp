#include "planning/routines.hpp"
#include "planning/triangular.hpp"

namespace kgen {
namespace {

/// A rank-2k update as the one product of [A B] and [B A], so that it passes over C once. Returns false, having planned
/// nothing, where copying A and B would not pay.
bool addUpSideBySide(Planner& planner, const Product& first, const Product& second) {
  const auto [m, n, k, batch] = first.sizes;
  const Type type = first.a.view.type;
  const bool isShallow = k > 0 && k <= 128 && n >= maxOf(16 * k, 512) && n <= largestSize;
  if (!isShallow || first.alpha != second.alpha || first.alpha == 0.0) return false;
  if (!planner.hasRoomForMatrix(type, n, 3 * k)) return false;
  const bool conjugates = first.c.view.structure == Structure::hermitian;
  planner.withMatrix(type, n, 3 * k, [&](const Operand& copies) {
    for (const int i : {0, 1, 2}) planner.copy(i == 1 ? second.a : first.a, copies.block(0, i * k), n, k);
    const Operand b = copies.block(0, k);
    planner.multiply({copies, conjugates ? b.conjugated() : b, first.c, {n, n, 2 * k}, first.alpha, first.beta});
  });
  return true;
}

}  // namespace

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
    case Routine::her2k: {
      const std::array terms{
          Product{a, partner(b), c, {n, n, k}, call.alpha, call.beta},
          Product{b, partner(a), c, {n, n, k}, call.isHermitian() ? std::conj(call.alpha) : call.alpha, 1}};
      if (!addUpSideBySide(planner, terms[0], terms[1])) planner.addUp(terms);
      return;
    }
    case Routine::trmm:
      return multiplyTriangular(planner, system, call.alpha);
    default:
      return solveTriangular(planner, system, call.alpha);
  }
}

}  // namespace kgen
