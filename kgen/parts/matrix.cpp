#include "parts/matrix.hpp"

#include <numeric>

#include "model/text.hpp"
#include "parts/patches.hpp"

namespace kgen {
namespace {

/// Names the address of a tile's corner, so that its elements are at small offsets from one pointer.
Matrix anchoredAt(KgenContext& ctx, std::string_view name, Matrix matrix, const Axis& rows, const Axis& cols) {
  matrix.base = ctx.constant(matrix.memory().pointerType(), name, matrix.address(rows.origin, cols.origin));
  return matrix;
}

Expr inBounds(const Matrix& matrix, const Region& region) {
  return region.lastRow < matrix.rows && region.lastCol < matrix.cols;
}

/// The function that gives an element's value before conjugation.
std::string elementFunction(KgenContext& ctx, View view) {
  view.conjugate = view.aligned = false;
  const Matrix matrix{view,         "const global",   Expr("base"), Expr("ld"),    Expr("rows"),
                      Expr("cols"), Expr("diagonal"), Role::a,      Expr("blocks")};
  const std::string type = elementType(view.type);
  const std::string parameters =
      formatted("{} base, long ld, int rows, int cols, {}int row, int col", matrix.memory().pointerType(),
                view.hasBlocks()   ? "const global char* blocks, "
                : view.isGeneral() ? ""
                                   : "int diagonal, ");
  return ctx.helper(type, "element_" + describe(view, '_'), parameters, [&] {
    const Expr row("row");
    const Expr col("col");
    const int parts = partsOf(view.type);
    const auto returnIf = [&](const Expr& condition, const Expr& value) {
      ctx.jumpIf(condition, "return " + value.str());
    };
    const auto real = [&](const Expr& value) { return cast(type, parts == 1 ? value : Expr(commaList({value, 0}))); };
    const Expr stored = matrix.memory().load(ctx, matrix.address(row, col), parts);
    returnIf(row >= matrix.rows || col >= matrix.cols, real(0));
    if (!view.isGeneral()) {
      const Expr depth = ctx.integer("depth", depthInTriangle(view.lower, matrix.diagonal, row, col));
      if (view.structure == Structure::unitTriangular) returnIf(equal(depth, 0), real(1));
      if (view.structure == Structure::hermitian) returnIf(equal(depth, 0), real(stored.member("x")));
      Expr mirrored = matrix.memory().load(ctx, matrix.mirror().address(row, col), parts);
      if (view.structure == Structure::hermitian) mirrored = mirrored * cast(type, Expr("1, -1"));
      returnIf(depth < 0, view.isTriangular() ? real(0) : mirrored);
    }
    ctx.line("return " + stored.str() + ';');
  });
}

Tile conjugatedAs(const View& view, const Tile& tile) { return view.conjugate ? tile.conjugated() : tile; }

/// Sets those vectors of a tile of zeros that start within a general matrix.
void loadWithinBounds(KgenContext& ctx, const Tile& tile, const Matrix& matrix, const Axis& rows, const Axis& cols,
                      int elements) {
  const Matrix corner = anchoredAt(ctx, "from", matrix, rows, cols);
  const Expr rowsLeft = ctx.integer("rowsLeft", matrix.rows - rows.origin);
  const Expr colsLeft = ctx.integer("colsLeft", matrix.cols - cols.origin);
  forEachVector({rows.count, cols.count}, elements, [&](int row, int col) {
    const Expr value = matrix.memory().load(ctx, corner.address(rows.offset(row), cols.offset(col)),
                                            elements * partsOf(matrix.view.type));
    ctx.ifThen(rows.offset(row) < rowsLeft && cols.offset(col) < colsLeft,
               [&] { ctx.assign(tile.column(row, col, elements), value); });
  });
}

/// On a GPU, items that take different branches at an edge wait for each other's loads. A small tile has too few
/// products to hide that, so it gains from a condition on each load, which slows a large one.
bool hasConditionalLoads(const KgenContext& ctx, const View& view) {
  const KernelSpec& spec = ctx.spec();
  const bool isSmall = spec.generator == Generator::matmul && spec.strategy.item.rows * spec.strategy.item.cols <= 16;
  return !ctx.device().cpu && isSmall && view.isGeneral() && !view.isPatches() && !view.isEncoded() &&
         !isNarrow(view.type);
}

}  // namespace

Expr Matrix::address(const Expr& row, const Expr& col) const {
  return base + (view.rowMajor ? row * ld + col : col * ld + row) * partsOf(view.type);
}

Matrix Matrix::transposed() const { return {view.transposed(), space, base, ld, cols, rows, -diagonal, role, blocks}; }

Matrix Matrix::mirror() const {
  Matrix other = *this;
  other.view = view.general().transposed();
  other.view.conjugate = view.conjugate != (view.structure == Structure::hermitian);
  other.base = address(-diagonal, diagonal);
  return other;
}

Expr Matrix::isPlain(const Region& region) const {
  if (view.isPatches()) return 0;
  if (view.isGeneral()) return inBounds(*this, region);
  const Expr least = view.lower ? depthInTriangle(true, diagonal, region.row, region.lastCol)
                                : depthInTriangle(false, diagonal, region.lastRow, region.col);
  return inBounds(*this, region) && least > 0;
}

Expr Matrix::isUnstored(const Region& region) const {
  if (view.isGeneral()) return 0;
  const Expr greatest = view.lower ? depthInTriangle(true, diagonal, region.lastRow, region.col)
                                   : depthInTriangle(false, diagonal, region.row, region.lastCol);
  return greatest < 0;
}

Matrix bindOperand(KgenContext& ctx, Role role) {
  const KernelSpec& spec = ctx.spec();
  const auto [m, n, k, batch] = ctx.sizes();
  const auto index = std::to_underlying(role);
  Matrix matrix{std::array{spec.a, spec.b, spec.c}.at(index),
                role == Role::c ? "global" : "const global",
                0,
                ctx.field(role, Field::ld),
                role == Role::b ? n : m,
                role == Role::c ? n : k};
  if (!matrix.view.isGeneral()) matrix.diagonal = ctx.field(role, Field::diagonal);
  matrix.role = role;
  const Expr offset = ctx.offsetInBatch(role);
  const std::string pointer = matrix.memory().pointerType();
  if (matrix.view.hasBlocks()) {
    matrix.blocks = ctx.constant("const global char*", "blocks",
                                 ctx.buffer(role, "const global char*") + ctx.field(role, Field::origin));
  }
  const Expr start = matrix.view.hasBlocks() ? 0 : ctx.buffer(role, pointer);
  matrix.base = ctx.constant(pointer, std::array{"a", "b", "c"}.at(index), start + offset * partsOf(matrix.view.type));
  return matrix;
}

Tile read(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols,
          int length) {
  if (matrix.view.isPatches()) return readPatches(ctx, name, matrix, rows, cols);
  if (matrix.view.rowMajor) return read(ctx, name, matrix.transposed(), cols, rows, length).transposed();
  const Matrix corner = anchoredAt(ctx, formatted("{}At", name), matrix, rows, cols);
  const int width = std::gcd(std::gcd(rows.run, rows.count), length) * partsOf(matrix.view.type);
  int count = 0;
  const Tile tile(matrix.view.type, {rows.count, cols.count}, width, [&](int row, int col) {
    return ctx.constant(registerType(matrix.view.type, width), formatted("{}{}", name, count++),
                        matrix.memory().load(ctx, corner.address(rows.offset(row), cols.offset(col)), width));
  });
  return conjugatedAs(matrix.view, tile);
}

Tile readScalars(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols) {
  const Matrix corner = anchoredAt(ctx, formatted("{}At", name), matrix, rows, cols);
  int count = 0;
  const Tile tile(matrix.view.type, {rows.count, cols.count}, 1, [&](int row, int col) {
    const Expr address = corner.address(rows.offset(row), cols.offset(col)) + count % partsOf(matrix.view.type);
    return ctx.constant(registerType(matrix.view.type, 1), formatted("{}{}", name, count++),
                        matrix.memory().load(ctx, address, 1));
  });
  return conjugatedAs(matrix.view, tile);
}

void write(KgenContext& ctx, const Matrix& matrix, const Axis& rows, const Axis& cols, const Tile& tile, int length) {
  if (matrix.view.rowMajor) return write(ctx, matrix.transposed(), cols, rows, tile.transposed(), length);
  const Matrix corner = anchoredAt(ctx, "to", matrix, rows, cols);
  const int elements = std::gcd(std::gcd(rows.run, rows.count), length);
  forEachVector({rows.count, cols.count}, elements, [&](int row, int col) {
    matrix.memory().store(ctx, corner.address(rows.offset(row), cols.offset(col)), elements * partsOf(matrix.view.type),
                          tile.column(row, col, elements));
  });
}

Tile readGuarded(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols) {
  if (matrix.view.isPatches()) return readPatches(ctx, name, matrix, rows, cols);
  const std::string function = elementFunction(ctx, matrix.view);
  int count = 0;
  const Tile tile(matrix.view.type, {rows.count, cols.count}, partsOf(matrix.view.type), [&](int row, int col) {
    std::vector<Expr> arguments{matrix.base, matrix.ld, matrix.rows, matrix.cols, rows.at(row), cols.at(col)};
    if (!matrix.view.isGeneral()) arguments.insert(arguments.end() - 2, matrix.diagonal);
    if (matrix.view.hasBlocks()) arguments.insert(arguments.end() - 2, matrix.blocks);
    return ctx.constant(elementType(matrix.view.type), formatted("{}{}", name, count++), call(function, arguments));
  });
  return conjugatedAs(matrix.view, tile);
}

void branchOnStorage(KgenContext& ctx, const Matrix& matrix, const Region& region,
                     const std::function<void(const Matrix&)>& regular, const KgenContext::Body& irregular) {
  Matrix mirror = matrix.mirror();
  mirror.view.aligned = false;  // Its vectors run along the other axis, where the region may start anywhere.
  const Expr mirrored = matrix.view.isMirrored() ? inBounds(matrix, region) && matrix.isUnstored(region) : 0;
  ctx.ifThen(
      matrix.isPlain(region), [&] { regular(matrix); },
      [&] { ctx.ifThen(mirrored, [&] { regular(mirror); }, irregular); });
}

Tile load(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols, int length,
          const Expr& wanted) {
  if (matrix.view.rowMajor) return load(ctx, name, matrix.transposed(), cols, rows, length, wanted).transposed();
  // Conjugating afterwards is free, and leaves nothing in the branches that would wait for the loads.
  Matrix stored = matrix;
  stored.view.conjugate = false;
  const Extent extent{rows.count, cols.count};
  const int elements = std::gcd(std::gcd(rows.run, rows.count), length);
  const Tile tile = Tile::zeros(ctx, name, matrix.view.type, extent, elements * partsOf(matrix.view.type));
  const auto keep = [&](const Tile& value) { tile.assignVectors(ctx, value, elements); };
  const auto byElements = [&] { keep(readGuarded(ctx, "x", stored, rows, cols)); };
  ctx.ifThen(wanted, [&] {
    if (hasConditionalLoads(ctx, matrix.view)) {
      const Expr cutsNoVector = elements == 1 || equal(stored.rows % elements, 0) || rows.last() < stored.rows;
      return ctx.ifThen(cutsNoVector, [&] { loadWithinBounds(ctx, tile, stored, rows, cols, elements); }, byElements);
    }
    branchOnStorage(
        ctx, stored, regionOf(rows, cols),
        [&](const Matrix& plain) { keep(read(ctx, "x", plain, rows, cols, length)); }, byElements);
  });
  return conjugatedAs(matrix.view, tile);
}

}  // namespace kgen
