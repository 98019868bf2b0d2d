#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kgen {

/// An OpenCL C expression: a term plus an integer constant, so that constants fold as expressions combine.
/// Conditions are the integers 0 and 1, as in C.
class Expr {
 public:
  enum class Precedence { choice, either, both, bitwise, comparison, shift, sum, product, prefix, atom };

  Expr(std::integral auto value) : addend_(static_cast<std::int64_t>(value)) {}
  explicit Expr(std::string text, Precedence precedence = Precedence::atom)
      : term_(std::move(text)), precedence_(precedence) {}

  [[nodiscard]] bool isConstant() const { return term_.empty(); }
  [[nodiscard]] bool is(std::int64_t value) const { return isConstant() && addend_ == value; }
  [[nodiscard]] std::int64_t addend() const { return addend_; }
  [[nodiscard]] std::string str() const;
  /// The text, in parentheses if it binds less tightly than `context`.
  [[nodiscard]] std::string within(Precedence context) const;

  Expr operator[](const Expr& index) const;
  [[nodiscard]] Expr member(std::string_view name) const;
  /// One lane of a vector.
  [[nodiscard]] Expr lane(int index) const;

  friend Expr operator+(const Expr& a, const Expr& b);
  friend Expr operator-(const Expr& a, const Expr& b);
  friend Expr operator*(const Expr& a, const Expr& b);

 private:
  [[nodiscard]] Expr withAddend(std::int64_t addend) const;

  std::string term_;
  Precedence precedence_ = Precedence::atom;
  std::int64_t addend_ = 0;
};

Expr operator-(const Expr& a);
Expr operator!(const Expr& a);
Expr operator/(const Expr& a, const Expr& b);
Expr operator%(const Expr& a, const Expr& b);
Expr operator<<(const Expr& a, const Expr& b);
Expr operator>>(const Expr& a, const Expr& b);
Expr operator&(const Expr& a, const Expr& b);
Expr operator|(const Expr& a, const Expr& b);
Expr operator^(const Expr& a, const Expr& b);
Expr operator<(const Expr& a, const Expr& b);
Expr operator<=(const Expr& a, const Expr& b);
Expr operator>(const Expr& a, const Expr& b);
Expr operator>=(const Expr& a, const Expr& b);
Expr operator&&(const Expr& a, const Expr& b);
Expr operator||(const Expr& a, const Expr& b);
Expr equal(const Expr& a, const Expr& b);
Expr unequal(const Expr& a, const Expr& b);
Expr minOf(const Expr& a, const Expr& b);
Expr maxOf(const Expr& a, const Expr& b);
Expr choose(const Expr& condition, const Expr& yes, const Expr& no);
Expr cast(std::string_view type, const Expr& value);
Expr dereference(const Expr& pointer);
Expr call(std::string_view function, const std::vector<Expr>& arguments);

/// The expressions with commas between them.
std::string commaList(const std::vector<Expr>& items);

}  // namespace kgen
