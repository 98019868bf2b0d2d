#include "harness/reference.hpp"

#include <map>
#include <random>
#include <tuple>

namespace kgen {
namespace {

double magnitude(Scalar value) { return std::abs(value.real()) + std::abs(value.imag()); }

double roundoff(Type type) {
  const int digits = std::array{11, 8, 24, 53}.at(static_cast<std::size_t>(realOf(type)));
  return std::ldexp(1.0, -digits);
}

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

std::vector<Term> termsOf(const Level3Call& call) {
  const auto op = [](std::size_t matrix, clblasTranspose transpose) {
    return Factor{matrix, transpose != clblasNoTrans, transpose == clblasConjTrans};
  };
  const auto adjoint = [&](Factor factor) {
    return Factor{factor.matrix, !factor.transposed, factor.conjugated != call.isHermitian()};
  };
  const Factor a = op(0, call.transA);
  const Factor b = op(1, call.isRankUpdate() ? call.transA : call.transB);
  if (call.routine == Routine::syrk || call.routine == Routine::herk) return {{call.alpha, a, adjoint(a)}};
  if (call.isRankUpdate()) {
    return {{call.alpha, a, adjoint(b)}, {call.isHermitian() ? std::conj(call.alpha) : call.alpha, b, adjoint(a)}};
  }
  const Scalar scale = call.routine == Routine::trsm ? 1 : call.alpha;
  return {call.side == clblasLeft ? Term{scale, a, b} : Term{scale, b, a}};
}

class Reference {
 public:
  Reference(const HostProblem& problem, const HostArray& result) : problem_(problem), result_(result) {}

  struct Verdict {
    double error;
    double bound;
  };

  Verdict judge(std::size_t product, std::size_t row, std::size_t col) {
    const bool solves = call_.routine == Routine::trsm;
    const std::size_t output = call_.output();
    const Scalar actual = result_.get(problem_.indexOf(output, row, col, product));
    if (solves && call_.alpha == 0.0) return {magnitude(actual), 0};
    // A solve is judged by its residual, op(A) X - alpha B.
    const Scalar oldScale = solves ? -call_.alpha : call_.beta;
    std::complex<long double> exact = 0;
    double size = 0;
    if (oldScale != 0.0) {
      const Scalar old = value(problem_.output(), output, product, row, col);
      exact = std::complex<long double>(oldScale) * std::complex<long double>(old);
      size = magnitude(oldScale) * magnitude(old);
    }
    std::size_t depth = 0;
    for (const Term& term : terms_) {
      if (call_.alpha == 0.0 || !problem_.stored[0]) break;
      const std::vector<Scalar>& left = line(term.left, false, product, row);
      const std::vector<Scalar>& right = line(term.right, true, product, col);
      long double real = 0;
      long double imag = 0;
      double sizes = 0;
      for (std::size_t k = 0; k < left.size(); ++k) {
        const long double x = left[k].real();
        const long double y = left[k].imag();
        real += x * right[k].real() - y * right[k].imag();
        imag += x * right[k].imag() + y * right[k].real();
        sizes += magnitude(left[k]) * magnitude(right[k]);
      }
      exact += std::complex<long double>(term.scale) * std::complex(real, imag);
      size += magnitude(term.scale) * sizes;
      depth += left.size();
    }
    double bound =
        static_cast<double>(depth + 4) * roundoff(computedAs(call_.type)) * size * (isComplex(call_.type) ? 3 : 1);
    if (isNarrow(call_.outputType)) {
      const double leastHalf = std::ldexp(1.0, -25);
      bound += roundoff(call_.outputType) * (magnitude(Scalar(exact)) + bound) + leastHalf;
    }
    return {magnitude(Scalar(solves ? exact : exact - std::complex<long double>(actual))), bound};
  }

 private:
  [[nodiscard]] Scalar value(const HostArray& array, std::size_t matrix, std::size_t product, std::size_t row,
                             std::size_t col) const {
    const View& view = problem_.stored[matrix]->view;
    if (row == col && view.structure == Structure::unitTriangular) return 1;
    const bool hermitian = view.structure == Structure::hermitian;
    if (problem_.isStored(matrix, row, col)) {
      const Scalar stored = array.get(problem_.indexOf(matrix, row, col, product));
      return row == col && hermitian ? stored.real() : stored;
    }
    if (view.isTriangular()) return 0;
    const std::size_t mirrorRow = col;
    const std::size_t mirrorCol = row;
    const Scalar mirrored = array.get(problem_.indexOf(matrix, mirrorRow, mirrorCol, product));
    return hermitian ? std::conj(mirrored) : mirrored;
  }

  /// A row of the factor, or a column.
  const std::vector<Scalar>& line(const Factor& factor, bool column, std::size_t product, std::size_t index) {
    std::vector<Scalar>& values = lines_[{factor.matrix, column, product, index}];
    if (!values.empty()) return values;
    const bool storedColumn = column != factor.transposed;
    const StoredMatrix& stored = *problem_.stored[factor.matrix];
    const HostArray& array =
        call_.routine == Routine::trsm && factor.matrix == 1 ? result_ : problem_.arrays[factor.matrix];
    for (std::size_t k = 0; k < (storedColumn ? stored.rows : stored.cols); ++k) {
      const Scalar element = value(array, factor.matrix, product, storedColumn ? k : index, storedColumn ? index : k);
      values.push_back(factor.conjugated ? std::conj(element) : element);
    }
    return values;
  }

  const HostProblem& problem_;
  const HostArray& result_;
  const Level3Call& call_ = problem_.call;
  const std::vector<Term> terms_ = termsOf(call_);
  std::map<std::tuple<std::size_t, bool, std::size_t, std::size_t>, std::vector<Scalar>> lines_;
};

double shareOf(double error, double bound) {
  if (error == 0) return 0;
  return std::isnan(error) || std::isnan(bound) ? std::numeric_limits<double>::infinity() : error / bound;
}

/// Visits a grid of the output's elements that includes its corners.
void forEachSample(const HostProblem& problem, std::size_t mostElements,
                   const std::function<void(std::size_t, std::size_t, std::size_t)>& body) {
  std::mt19937 random(1);
  const auto pick = [&](std::size_t count, std::size_t most) {
    std::vector<std::size_t> picked;
    for (std::size_t i = 0; i < std::min(count, most); ++i) picked.push_back(count <= most ? i : random() % count);
    picked.front() = 0;
    picked.back() = count - 1;
    return picked;
  };
  const std::size_t output = problem.call.output();
  const std::size_t rows = problem.stored[output]->rows;
  const std::size_t cols = problem.stored[output]->cols;
  const std::vector<std::size_t> products =
      pick(problem.call.batch, std::max<std::size_t>(4, mostElements / (rows * cols)));
  const std::size_t each = std::max<std::size_t>(4, mostElements / products.size());
  const std::size_t side = std::max(static_cast<std::size_t>(std::sqrt(each)), each / cols);
  const std::vector<std::size_t> pickedRows = pick(rows, side);
  const std::vector<std::size_t> pickedCols = pick(cols, each / pickedRows.size());
  for (const std::size_t product : products) {
    for (const std::size_t row : pickedRows) {
      for (const std::size_t col : pickedCols) {
        if (problem.isStored(output, row, col)) body(product, row, col);
      }
    }
  }
}

}  // namespace

Accuracy measureAccuracy(const HostProblem& problem, const HostArray& result, std::size_t mostElements) {
  Reference reference(problem, result);
  Accuracy accuracy;
  double count = 0;
  forEachSample(problem, mostElements, [&](std::size_t product, std::size_t row, std::size_t col) {
    const auto [error, bound] = reference.judge(product, row, col);
    const double share = shareOf(error, bound);
    accuracy.worst = std::max(accuracy.worst, share);
    accuracy.typical += share * share;
    ++count;
  });
  accuracy.typical = std::sqrt(accuracy.typical / count);
  return accuracy;
}

double largestDifference(const HostProblem& problem, const HostArray& result, const HostArray& other) {
  Reference reference(problem, result);
  double largest = 0;
  forEachSample(problem, result.size() * 2, [&](std::size_t product, std::size_t row, std::size_t col) {
    const std::size_t index = problem.indexOf(problem.call.output(), row, col, product);
    largest = std::max(
        largest, shareOf(magnitude(result.get(index) - other.get(index)), reference.judge(product, row, col).bound));
  });
  return largest;
}

}  // namespace kgen
