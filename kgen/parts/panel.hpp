#pragma once

#include "model/panels.hpp"
#include "parts/memory.hpp"

namespace kgen {

/// The packed form of operand A or B, bound to the kernel's arguments.
class Panels {
 public:
  Panels(KgenContext& ctx, Role operand, std::string_view space);

  /// The address of the block that starts at this row (or column) and this K.
  [[nodiscard]] Expr block(const Expr& outer, const Expr& k) const;

  /// Those of all blocks together.
  [[nodiscard]] Expr scalarsPerDepth() const { return count_ * layout.scalarsPerDepth(); }

  const PanelLayout layout;
  const Memory memory;
  const Expr blockDepth;

 private:
  Expr count_;
  Expr base_;
};

}  // namespace kgen
