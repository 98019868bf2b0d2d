#include "emitter/expr.hpp"

#include <algorithm>
#include <cstdlib>

#include "model/text.hpp"

namespace kgen {
namespace {

using Precedence = Expr::Precedence;

Precedence above(Precedence precedence) { return static_cast<Precedence>(static_cast<int>(precedence) + 1); }

Expr binary(const Expr& a, std::string_view symbol, const Expr& b, Precedence precedence) {
  // Compilers warn of bit operators and of && within || that lean on precedence, so those get parentheses.
  const bool bits = precedence == Precedence::bitwise || precedence == Precedence::shift;
  const Precedence loose = precedence == Precedence::either ? Precedence::bitwise : precedence;
  const std::string left = a.within(bits ? Precedence::prefix : loose);
  const std::string right = b.within(bits ? Precedence::prefix : above(loose));
  // A bit operation is always parenthesised as an operand, since C binds it more loosely than a comparison.
  return Expr(left + ' ' + std::string(symbol) + ' ' + right, bits ? Precedence::choice : precedence);
}

bool constants(const Expr& a, const Expr& b) { return a.isConstant() && b.isConstant(); }

Expr compare(const Expr& a, std::string_view symbol, const Expr& b, bool folded) {
  return constants(a, b) ? Expr(folded) : binary(a, symbol, b, Precedence::comparison);
}

}  // namespace

std::string Expr::str() const {
  if (isConstant()) return std::to_string(addend_);
  if (addend_ == 0) return term_;
  const std::string term = precedence_ < Precedence::sum ? '(' + term_ + ')' : term_;
  return term + (addend_ < 0 ? " - " : " + ") + std::to_string(std::abs(addend_));
}

std::string Expr::within(Precedence context) const {
  const bool bare = isConstant() ? addend_ >= 0 : addend_ == 0;
  return (bare ? precedence_ : Precedence::sum) < context ? '(' + str() + ')' : str();
}

Expr Expr::withAddend(std::int64_t addend) const {
  Expr result = *this;
  result.addend_ = addend;
  return result;
}

Expr Expr::operator[](const Expr& index) const { return Expr(within(Precedence::atom) + '[' + index.str() + ']'); }

Expr Expr::member(std::string_view name) const { return Expr(within(Precedence::atom) + '.' + std::string(name)); }

Expr operator+(const Expr& a, const Expr& b) {
  const std::int64_t addend = a.addend_ + b.addend_;
  if (a.isConstant()) return b.withAddend(addend);
  if (b.isConstant()) return a.withAddend(addend);
  return binary(a.withAddend(0), "+", b.withAddend(0), Precedence::sum).withAddend(addend);
}

Expr operator-(const Expr& a, const Expr& b) {
  const std::int64_t addend = a.addend_ - b.addend_;
  if (b.isConstant()) return a.withAddend(addend);
  if (a.isConstant()) return (-b.withAddend(0)).withAddend(addend);
  return binary(a.withAddend(0), "-", b.withAddend(0), Precedence::sum).withAddend(addend);
}

Expr operator*(const Expr& a, const Expr& b) {
  if (constants(a, b)) return a.addend_ * b.addend_;
  if (a.is(0) || b.is(0)) return 0;
  if (a.is(1)) return b;
  if (b.is(1)) return a;
  if (b.isConstant()) return binary(a.withAddend(0), "*", b, Precedence::product).withAddend(a.addend_ * b.addend_);
  return binary(a, "*", b, Precedence::product);
}

Expr operator-(const Expr& a) {
  return a.isConstant() ? Expr(-a.addend()) : Expr('-' + a.within(Precedence::atom), Precedence::prefix);
}

Expr operator!(const Expr& a) {
  return a.isConstant() ? Expr(a.is(0)) : Expr('!' + a.within(Precedence::atom), Precedence::prefix);
}

Expr operator/(const Expr& a, const Expr& b) {
  if (a.is(0) || b.is(1)) return a;
  return constants(a, b) ? Expr(a.addend() / b.addend()) : binary(a, "/", b, Precedence::product);
}

Expr operator%(const Expr& a, const Expr& b) {
  if (a.is(0) || b.is(1)) return 0;
  return constants(a, b) ? Expr(a.addend() % b.addend()) : binary(a, "%", b, Precedence::product);
}

Expr operator<<(const Expr& a, const Expr& b) { return binary(a, "<<", b, Precedence::shift); }
Expr operator>>(const Expr& a, const Expr& b) { return binary(a, ">>", b, Precedence::shift); }
Expr operator&(const Expr& a, const Expr& b) { return binary(a, "&", b, Precedence::bitwise); }
Expr operator|(const Expr& a, const Expr& b) { return binary(a, "|", b, Precedence::bitwise); }
Expr operator^(const Expr& a, const Expr& b) { return binary(a, "^", b, Precedence::bitwise); }
Expr operator<(const Expr& a, const Expr& b) { return compare(a, "<", b, a.addend() < b.addend()); }
Expr operator<=(const Expr& a, const Expr& b) { return compare(a, "<=", b, a.addend() <= b.addend()); }
Expr operator>(const Expr& a, const Expr& b) { return compare(a, ">", b, a.addend() > b.addend()); }
Expr operator>=(const Expr& a, const Expr& b) { return compare(a, ">=", b, a.addend() >= b.addend()); }
Expr equal(const Expr& a, const Expr& b) { return compare(a, "==", b, a.addend() == b.addend()); }
Expr unequal(const Expr& a, const Expr& b) { return compare(a, "!=", b, a.addend() != b.addend()); }

Expr operator&&(const Expr& a, const Expr& b) {
  if (a.isConstant()) return a.is(0) ? a : b;
  if (b.isConstant()) return b.is(0) ? b : a;
  return binary(a, "&&", b, Precedence::both);
}

Expr operator||(const Expr& a, const Expr& b) {
  if (a.isConstant()) return a.is(0) ? b : a;
  if (b.isConstant()) return b.is(0) ? a : b;
  return binary(a, "||", b, Precedence::either);
}

Expr minOf(const Expr& a, const Expr& b) {
  return constants(a, b) ? Expr(std::min(a.addend(), b.addend())) : call("min", {a, b});
}

Expr maxOf(const Expr& a, const Expr& b) {
  return constants(a, b) ? Expr(std::max(a.addend(), b.addend())) : call("max", {a, b});
}

Expr choose(const Expr& condition, const Expr& yes, const Expr& no) {
  if (condition.isConstant()) return condition.is(0) ? no : yes;
  const auto operand = [](const Expr& expr) { return expr.within(Precedence::either); };
  return Expr(operand(condition) + " ? " + operand(yes) + " : " + operand(no), Precedence::choice);
}

Expr cast(std::string_view type, const Expr& value) {
  return Expr('(' + std::string(type) + ")(" + value.str() + ')', Precedence::prefix);
}

Expr dereference(const Expr& pointer) { return Expr('*' + pointer.within(Precedence::prefix), Precedence::prefix); }

Expr call(std::string_view function, const std::vector<Expr>& arguments) {
  return Expr(std::string(function) + '(' + commaList(arguments) + ')');
}

std::string commaList(const std::vector<Expr>& items) {
  std::string text;
  for (const Expr& item : items) text += (text.empty() ? "" : ", ") + item.str();
  return text;
}

Expr Expr::lane(int index) const { return member(formatted("s{:x}", index)); }

}  // namespace kgen
