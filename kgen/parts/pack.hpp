#pragma once

#include "parts/matrix.hpp"

namespace kgen {

/// Copies a block of an operand into panels of `tile` rows, in the order in which the operand lies in memory.
/// `panelOf` gives the address at which the panel that starts at a row holds the first K of the block.
void packBlock(KgenContext& ctx, const Matrix& source, const Interval& outer, const Interval& depth, int tile,
               const Memory& memory, const std::function<Expr(const Expr& row)>& panelOf);

/// Writes one such panel, of `tile` rows from this one on, back to all the columns of a matrix.
void unpackPanel(KgenContext& ctx, const Matrix& panel, int tile, const Matrix& target, const Expr& firstRow);

/// The lanes of a tile whose rows are a vector each, column after column, by zipping pairs of vectors. Compilers find
/// nothing so short.
std::vector<Lane> zippedLanesOf(KgenContext& ctx, const Tile& tile);

}  // namespace kgen
