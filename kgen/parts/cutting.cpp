#include "parts/cutting.hpp"

#include <numeric>

#include "model/text.hpp"
#include "parts/measures.hpp"

namespace kgen {

CutOperand::CutOperand(KgenContext& ctx, const Ring& ring, int side, const Expr& origin, const Expr& item, int items)
    : ctx_(ctx), ring_(ring), side_(side), source_(bindOperand(ctx, side == 0 ? Role::a : Role::b)) {
  const View& view = source_.view;
  const int outer = ring.layoutOf(side).outer;
  const int depth = ctx.spec().strategy.depth;
  const int values = outer * depth / items;
  // Along K, a run is one vector, or else the two elements that share a word of a plane.
  length_ = std::gcd(values, !view.rowMajor ? 8 : view.aligned ? view.alignedElements() : 2);
  valuesPerLoad_ = view.rowMajor && view.aligned ? length_ : 1;
  const int along = view.rowMajor ? depth / length_ : outer;
  const std::string_view pointer = isNarrow_ ? "const global ushort*" : "const global float*";
  for (int first = 0; first < values / length_ * items; first += items) {
    const auto [fast, slow] = placeInLines(item, first, items, along);
    const Expr row = view.rowMajor ? slow : fast;
    const Expr k = (view.rowMajor ? fast : slow) * length_;
    // Past the edge it repeats the last row, which gives sums that nobody stores.
    const Expr from = cast(pointer, source_.address(minOf(origin + row, source_.rows - 1), k));
    runs_.push_back({row, k, ctx.constant(pointer, "from", from)});
    std::vector<Expr>& registers = held_.emplace_back();
    for (int i = 0; i < length_; i += isNarrow_ && valuesPerLoad_ > 1 ? 2 : 1)
      registers.push_back(ctx.variable(register_, "held", 0));
  }
}

Expr CutOperand::addressOf(const Run& run, const Expr& k) const {
  return run.from + (source_.view.rowMajor ? k : k * source_.ld);
}

void CutOperand::fetch(const Expr& k) const {
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    ctx_.block("", [&] {
      const std::vector<Expr>& registers = held_[i];
      const int count = static_cast<int>(registers.size());
      if (valuesPerLoad_ == 1) {
        for (int j = 0; j < count; ++j)
          ctx_.assign(registers[j], dereference(addressOf(runs_[i], cast("long", k) + j)));
        return;
      }
      const std::string vector = formatted("{}{}", register_, count);
      const Expr loaded = ctx_.constant(
          vector, "loaded", dereference(cast(formatted("const global {}*", vector), addressOf(runs_[i], k))));
      for (int j = 0; j < count; ++j) ctx_.assign(registers[j], loaded.lane(j));
    });
  }
}

CutOperand::Share CutOperand::fetchLast(const Expr& k) const {
  Share share;
  for (const Run& run : runs_) {
    std::vector<Expr>& registers = share.emplace_back();
    for (int j = 0; j < length_; ++j) {
      const Expr value = dereference(addressOf(run, cast("long", k) + j));
      registers.push_back(ctx_.constant(register_, "last", choose(run.depth + j < source_.cols - k, value, 0)));
    }
  }
  return share;
}

void CutOperand::store(const Expr& slot, const Share& share) const {
  const PanelLayout& layout = ring_.layoutOf(side_);
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    ctx_.block("", [&] {
      const std::vector<Expr>& registers = share[i];
      const Expr to = ctx_.constant("local ushort*", "to", ring_.pointer(slot, side_, runs_[i].row, runs_[i].depth));
      if (!isNarrow_) {
        const Tile values(Type::f32, {length_, 1}, 1, [&](int j, int /*col*/) { return registers[j]; });
        return layout.scheme.storePlanes(ctx_, to, layout.place(1, 0, 0), values, {0});
      }
      std::vector<Expr> words;
      for (int j = 0; j < length_; j += 2)
        words.push_back(std::ssize(registers) == length_ ? registers[j] | (registers[j + 1] << 16) : registers[j / 2]);
      const std::string vector = registerType(Type::word, length_ / 2);
      ctx_.assign(dereference(cast(formatted("local {}*", vector), to)), call('(' + vector + ')', words));
    });
  }
}

}  // namespace kgen
