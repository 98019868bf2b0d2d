#include "planning/level3.hpp"

#include <fmt/format.h>

#include "planning/triangular.hpp"

namespace kgen {
namespace {

std::int64_t toSigned(std::size_t value) { return static_cast<std::int64_t>(value); }

Operand operandOf(const Level3Call& call, const std::optional<StoredMatrix>& stored, std::size_t index) {
  if (!stored) return {.view = {call.type}};
  const MatrixArgument& argument = call.matrices.at(index);
  Operand operand{stored->view, argument.buffer, toSigned(argument.offset), toSigned(argument.ld)};
  // The lowest set bit of all the strides is that of their bitwise or.
  std::size_t strides = argument.ld;
  if (call.batching == Batching::strided && call.batch > 1) {
    operand.stride = toSigned(argument.stride);
    strides |= argument.stride;
  } else if (call.batching == Batching::listed) {
    operand.stride = toSigned(index);
    for (const std::size_t offset : std::span(argument.offsets, call.batch)) strides |= offset;
  }
  operand.view.aligned =
      argument.bufferAligned && strides * static_cast<std::size_t>(bytesOf(operand.view.type)) % alignedBytes == 0;
  return operand;
}

Operand applied(clblasTranspose transpose, const Operand& operand) {
  if (transpose == clblasNoTrans) return operand;
  return transpose == clblasTrans ? operand.transposed() : operand.transposed().conjugated();
}

}  // namespace

std::array<std::optional<StoredMatrix>, 3> storedMatrices(const Level3Call& call) {
  const bool rowMajor = call.order == clblasRowMajor;
  const auto general = [&](Type type, clblasTranspose transpose, std::size_t rows, std::size_t cols) {
    const View view{type, rowMajor};
    return transpose == clblasNoTrans ? StoredMatrix{view, rows, cols} : StoredMatrix{view, cols, rows};
  };
  const auto square = [&](Structure structure, std::size_t size) {
    return StoredMatrix{{call.type, rowMajor, false, structure, call.uplo == clblasLower}, size, size};
  };
  const Structure mirrored = call.isHermitian() ? Structure::hermitian : Structure::symmetric;
  const StoredMatrix result = general(call.outputType, clblasNoTrans, call.m, call.n);
  const std::size_t sideSize = call.side == clblasLeft ? call.m : call.n;
  if (call.isTriangular()) {
    return {square(call.diag == clblasUnit ? Structure::unitTriangular : Structure::triangular, sideSize), result,
            std::nullopt};
  }
  if (call.isRankUpdate()) {
    const StoredMatrix factor = general(call.type, call.transA, call.n, call.k);
    return {factor, call.routine >= Routine::syr2k ? std::optional(factor) : std::nullopt, square(mirrored, call.n)};
  }
  if (call.routine != Routine::gemm) return {square(mirrored, sideSize), result, result};
  if (call.k == 0) return {std::nullopt, std::nullopt, result};
  return {general(call.type, call.transA, call.m, call.k), general(call.type, call.transB, call.k, call.n), result};
}

std::string routineName(const Level3Call& call) {
  const auto letter = [](Type type) {
    return std::string(1, std::string_view("hbsdcz").at(static_cast<std::size_t>(type)));
  };
  return letter(call.type) + (call.outputType == call.type ? "" : letter(call.outputType)) +
         std::string(routineNames.at(static_cast<std::size_t>(call.routine)));
}

std::string describe(const Level3Call& call) {
  const auto letter = [](std::string_view letters, int index) { return letters.at(static_cast<std::size_t>(index)); };
  const char side = letter("LR", call.side);
  const char uplo = letter("UL", call.uplo);
  const char transA = letter("NTC", call.transA);
  std::string text = routineName(call) + (call.order == clblasRowMajor ? " row " : " col ");
  if (call.routine == Routine::gemm) {
    text += fmt::format("{}{} {}x{}x{}", transA, letter("NTC", call.transB), call.m, call.n, call.k);
  } else if (call.isRankUpdate()) {
    text += fmt::format("{}{} {}x{}", uplo, transA, call.n, call.k);
  } else if (call.isTriangular()) {
    text += fmt::format("{}{}{}{} {}x{}", side, uplo, transA, letter("UN", call.diag), call.m, call.n);
  } else {
    text += fmt::format("{}{} {}x{}", side, uplo, call.m, call.n);
  }
  if (call.batching == Batching::none) return text;
  return fmt::format("{} {} {}", text, call.batching == Batching::listed ? "list" : "batch", call.batch);
}

void plan(Planner& planner, const Level3Call& call) {
  const auto stored = storedMatrices(call);
  const Operand a = applied(call.transA, operandOf(call, stored[0], 0));
  const Operand b = applied(call.isRankUpdate() ? call.transA : call.transB, operandOf(call, stored[1], 1));
  const Operand c = operandOf(call, stored[2], 2);
  const std::int64_t m = toSigned(call.m);
  const std::int64_t n = toSigned(call.n);
  const std::int64_t k = toSigned(call.k);
  const bool left = call.side == clblasLeft;
  const auto partner = [&](const Operand& operand) { return call.isHermitian() ? operand.conjugated() : operand; };

  const TriangularSystem system =
      left ? TriangularSystem{a, b, m, n} : TriangularSystem{a.transposed(), b.transposed(), n, m};

  switch (call.routine) {
    case Routine::gemm:
      return planner.multiply(
          {a, b.transposed(), c, {m, n, k, toSigned(call.batch)}, call.alpha, call.beta, call.batching});
    case Routine::symm:
    case Routine::hemm:
      return planner.multiply(
          {left ? a : b, (left ? b : a).transposed(), c, {m, n, left ? m : n}, call.alpha, call.beta});
    case Routine::syrk:
    case Routine::herk:
      return planner.multiply({a, partner(a), c, {n, n, k}, call.alpha, call.beta});
    case Routine::syr2k:
    case Routine::her2k:
      planner.multiply({a, partner(b), c, {n, n, k}, call.alpha, call.beta});
      return planner.multiply(
          {b, partner(a), c, {n, n, k}, call.isHermitian() ? std::conj(call.alpha) : call.alpha, 1});
    case Routine::trmm:
      return multiplyTriangular(planner, system, call.alpha);
    case Routine::trsm:
      return solveTriangular(planner, system, call.alpha);
  }
}

}  // namespace kgen
