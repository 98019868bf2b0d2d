#include <map>
#include <tuple>

#include "harness/judge.hpp"

namespace kgen {
namespace {

/// One factor of a product: a matrix argument, perhaps transposed and conjugated.
struct Factor {
  std::size_t matrix;
  bool transposed;
  bool conjugated;
};

struct Term {
  Scalar scale;
  Factor left;
  Factor right;
};

std::vector<Term> termsOf(const Call& call) {
  const auto op = [](std::size_t matrix, clblasTranspose transpose) {
    return Factor{matrix, transpose != clblasNoTrans, transpose == clblasConjTrans};
  };
  const auto adjoint = [&](Factor factor) {
    return Factor{factor.matrix, !factor.transposed, factor.conjugated != call.isHermitian()};
  };
  const Factor a = op(0, call.transA);
  const Factor b = op(1, call.isRankK() ? call.transA : call.transB);
  if (call.isUpdate() && call.has(Takes::m)) return {{call.alpha, a, {1, true, call.routine == Routine::gerc}}};
  if (call.isUpdate() && !call.isRankTwo()) return {{call.alpha, a, adjoint(a)}};
  if (call.isRankTwo()) {
    return {{call.alpha, a, adjoint(b)}, {call.isHermitian() ? std::conj(call.alpha) : call.alpha, b, adjoint(a)}};
  }
  const Scalar scale = call.isSolve() ? 1 : call.alpha;
  return {call.side == clblasLeft ? Term{scale, a, b} : Term{scale, b, a}};
}

class Reference {
 public:
  Reference(const HostProblem& problem, const HostArray& result) : problem_(problem), result_(result) {}

  Verdict judge(std::size_t product, std::size_t row, std::size_t col) {
    const bool solves = call_.isSolve();
    const std::size_t output = problem_.outputSlots.front();
    const Scalar actual = value(result_, output, product, row, col);
    if (solves && call_.alpha == 0.0) return {magnitude(actual), 0};
    // A solve is judged by its residual, op(A) X - alpha B.
    const Scalar oldScale = solves                                   ? -call_.alpha
                            : call_.isUpdate() && call_.level() == 2 ? 1
                                                                     : problem_.scalarsOf(product).beta;
    std::complex<long double> exact = 0;
    double size = 0;
    if (oldScale != 0.0) {
      const Scalar old = value(problem_.output(), output, product, row, col);
      exact = std::complex<long double>(oldScale) * std::complex<long double>(old);
      size = magnitude(oldScale) * magnitude(old);
    }
    std::size_t depth = 0;
    for (const Term& term : terms_) {
      if (problem_.scalarsOf(product).alpha == 0.0 || !problem_.stored[0]) break;
      const Line& left = line(term.left, false, product, row);
      const Line& right = line(term.right, true, product, col);
      long double real = 0;
      long double imag = 0;
      double sizes = 0;
      for (std::size_t k = std::max(left.first, right.first); k < std::min(left.end(), right.end()); ++k, ++depth) {
        const std::complex<long double> x = left.values[k - left.first];
        const Scalar y = right.values[k - right.first];
        real += x.real() * y.real() - x.imag() * y.imag();
        imag += x.real() * y.imag() + x.imag() * y.real();
        sizes += magnitude(left.values[k - left.first]) * magnitude(y);
      }
      const Scalar scale = call_.batching == Batching::scaled ? problem_.scalarsOf(product).alpha : term.scale;
      exact += std::complex<long double>(scale) * std::complex(real, imag);
      size += magnitude(scale) * sizes;
    }
    const double bound = storedBound(call_.outputType, sumBound(call_.type, problem_.roundingsIn(depth), size),
                                     magnitude(Scalar(exact)));
    return {magnitude(Scalar(solves ? exact : exact - std::complex<long double>(actual))), bound};
  }

 private:
  /// The part of a row or column that is in the band.
  struct Line {
    std::size_t first = 0;
    std::vector<Scalar> values;

    [[nodiscard]] std::size_t end() const { return first + values.size(); }
  };

  [[nodiscard]] Scalar value(const HostArray& array, std::size_t matrix, std::size_t product, std::size_t row,
                             std::size_t col) const {
    const View& view = problem_.stored[matrix]->view;
    if (row == col && view.structure == Structure::unitTriangular) return 1;
    const bool hermitian = view.structure == Structure::hermitian;
    if (problem_.isStored(matrix, row, col)) {
      const Scalar stored = array.get(problem_.indexOf(matrix, row, col, product));
      return row == col && hermitian ? stored.real() : stored;
    }
    if (!view.isMirrored()) return 0;
    const std::size_t mirrorRow = col;
    const std::size_t mirrorCol = row;
    const Scalar mirrored = array.get(problem_.indexOf(matrix, mirrorRow, mirrorCol, product));
    return hermitian ? std::conj(mirrored) : mirrored;
  }

  /// A row of the factor, or a column.
  const Line& line(const Factor& factor, bool column, std::size_t product, std::size_t index) {
    auto& [first, values] = lines_[{factor.matrix, column, product, index}];
    const bool storedColumn = column != factor.transposed;
    const Stored& stored = *problem_.stored[factor.matrix];
    const HostArray& array = call_.isSolve() && factor.matrix == 1 ? result_ : problem_.arrays[factor.matrix];
    const std::size_t length = storedColumn ? stored.rows : stored.cols;
    const std::size_t reach =
        stored.form == Form::banded ? std::max(stored.below, stored.above) : std::max(index, length);
    first = index - std::min(index, reach);
    for (std::size_t k = first + values.size(); k < std::min(length, index + reach + 1); ++k) {
      const Scalar element = value(array, factor.matrix, product, storedColumn ? k : index, storedColumn ? index : k);
      values.push_back(factor.conjugated ? std::conj(element) : element);
    }
    return lines_[{factor.matrix, column, product, index}];
  }

  const HostProblem& problem_;
  const HostArray& result_;
  const Call& call_ = problem_.call;
  const std::vector<Term> terms_ = termsOf(call_);
  std::map<std::tuple<std::size_t, bool, std::size_t, std::size_t>, Line> lines_;
};

}  // namespace

Judge productJudge(const HostProblem& problem, const HostArray& result) {
  return [reference = std::make_shared<Reference>(problem, result)](const Place& place) {
    return reference->judge(place.product, place.row, place.col);
  };
}

}  // namespace kgen
