#include "parts/tile.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace kgen {
namespace {

Lane negatedIf(bool negate, Lane lane) {
  lane.negated = lane.negated != negate;
  return lane;
}

Expr joinUnsigned(Type type, std::span<const Lane> lanes) {
  const Lane& first = lanes.front();
  const int count = static_cast<int>(lanes.size());
  const auto inFirst = [&](const Lane& lane) { return lane.vector.str() == first.vector.str(); };
  if (first.width > 1 && std::all_of(lanes.begin(), lanes.end(), inFirst)) {
    std::string digits;
    for (const Lane& lane : lanes) digits += formatted("{:x}", lane.index);
    const bool whole = count == first.width && std::string_view("0123456789abcdef").starts_with(digits);
    return whole ? first.vector : first.vector.member("s" + digits);
  }
  std::vector<Expr> scalars;
  for (const Lane& lane : lanes) {
    scalars.push_back(lane.width == 1 ? lane.vector : lane.vector.lane(lane.index));
  }
  return count == 1 ? scalars.front() : cast(registerType(type, count), Expr(commaList(scalars)));
}

}  // namespace

Expr join(Type type, std::span<const Lane> lanes) {
  Expr value = joinUnsigned(type, lanes);
  std::vector<Expr> signs;
  for (const Lane& lane : lanes) signs.emplace_back(lane.negated ? -1 : 1);
  const auto negatives = std::count_if(lanes.begin(), lanes.end(), [](const Lane& lane) { return lane.negated; });
  if (negatives == 0) return value;
  if (negatives == std::ssize(lanes)) return -value;
  return value * cast(registerType(type, static_cast<int>(lanes.size())), Expr(commaList(signs)));
}

void forEachVector(Extent extent, int length, const std::function<void(int, int)>& body) {
  for (int col = 0; col < extent.cols; ++col) {
    for (int row = 0; row < extent.rows; row += length) body(row, col);
  }
}

Tile::Tile(Type type, Extent extent, int width, const VectorSource& source) : type_(computedAs(type)), extent_(extent) {
  const int parts = partsOf(type);
  forEachVector({extent.rows * parts, extent.cols}, width, [&](int scalarRow, int col) {
    const Expr vector = source(scalarRow / parts, col);
    for (int index = 0; index < width; ++index) lanes_.push_back({vector, index, width});
  });
}

Tile::Tile(Type type, Extent extent, const LaneSource& source) : type_(type), extent_(extent) {
  forEachVector(extent, 1, [&](int row, int col) {
    for (int part = 0; part < partsOf(type); ++part) lanes_.push_back(source(row, col, part));
  });
}

Tile Tile::zeros(KgenContext& ctx, std::string_view name, Type type, Extent extent, int width) {
  int count = 0;
  return {type, extent, width, [&](int /*row*/, int /*col*/) {
            return ctx.variable(registerType(type, width), formatted("{}{}", name, count++), 0);
          }};
}

Tile Tile::stacked(const std::vector<Tile>& rows) {
  return {rows.front().type_, {static_cast<int>(rows.size()), rows.front().cols()}, [&](int row, int col, int part) {
            return rows[row].lane(0, col, part);
          }};
}

Tile Tile::copied(KgenContext& ctx, std::string_view name) const {
  int count = 0;
  return {type_, extent_, [&](int row, int col, int part) {
            return Lane{ctx.variable(registerType(type_, 1), formatted("{}{}", name, count++), scalar(row, col, part))};
          }};
}

void Tile::assign(KgenContext& ctx, const Tile& value) const {
  for (std::size_t i = 0; i < lanes_.size(); ++i) ctx.assign(lanes_[i].vector, join(type_, {&value.lanes_.at(i), 1}));
}

void Tile::assignVectors(KgenContext& ctx, const Tile& value, int length) const {
  forEachVector(extent_, length,
                [&](int row, int col) { ctx.assign(column(row, col, length), value.column(row, col, length)); });
}

void Tile::assignElement(KgenContext& ctx, int row, int col, const Expr& value) const {
  if (!isComplex(type_)) return ctx.assign(scalar(row, col), value);
  const Expr element = ctx.constant(elementType(type_), "element", value);
  for (const int part : {0, 1}) ctx.assign(scalar(row, col, part), element.member(part == 0 ? "x" : "y"));
}

const Lane& Tile::lane(int row, int col, int part) const {
  const int index = (col * rows() + row) * partsOf(type_) + part;
  return lanes_.at(static_cast<std::size_t>(index));
}

Expr Tile::scalar(int row, int col, int part) const { return join(type_, {&lane(row, col, part), 1}); }

Expr Tile::column(int row, int col, int length) const {
  return join(type_, {&lane(row, col), &lane(row + length - 1, col, partsOf(type_) - 1) + 1});
}

Expr Tile::rowOfParts(int row, int part) const {
  std::vector<Lane> lanes;
  lanes.reserve(cols());
  for (int col = 0; col < cols(); ++col) lanes.push_back(lane(row, col, part));
  return join(type_, lanes);
}

Tile Tile::transposed() const {
  return {type_, {cols(), rows()}, [&](int i, int j, int part) { return lane(j, i, part); }};
}

Tile Tile::conjugated() const {
  return {type_, extent_, [&](int row, int col, int part) { return negatedIf(part == 1, lane(row, col, part)); }};
}

Tile Tile::negated() const {
  return {type_, extent_, [&](int row, int col, int part) { return negatedIf(true, lane(row, col, part)); }};
}

Tile Tile::columnTile(int col) const {
  return {type_, {rows(), 1}, [&](int row, int /*col*/, int part) { return lane(row, col, part); }};
}

Tile Tile::interleaved() const {
  const int parts = partsOf(type_);
  return {realOf(type_), {rows() * parts, cols()}, [&](int row, int col, int /*part*/) {
            return lane(row / parts, col, row % parts);
          }};
}

Tile Tile::realFormOfA() const {
  if (!isComplex(type_)) return *this;
  return {realOf(type_), {2 * rows(), 2 * cols()}, [&](int row, int col, int /*part*/) {
            return negatedIf(row % 2 < col % 2, lane(row / 2, col / 2, (row + col) % 2));
          }};
}

Tile Tile::realFormOfB() const { return transposed().interleaved().transposed(); }

}  // namespace kgen
