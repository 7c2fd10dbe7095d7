// Rewrites that keep memory busy.
#pragma once

namespace llvm {
class Function;
}

namespace heddle::cpu::plugin {

/// In a grid-stride loop a gang alone would use a few bytes of each page, too few for the processor to fetch ahead. So
/// this lets a block's gangs take turns at each round, and fetches what a later round will load.
void pace_grid_loops(llvm::Function& kernel);

/// A block with barriers reads, works and writes in phases, and memory would lie idle in between. So this fetches what
/// a later block along x will touch.
void fetch_for_later_blocks(llvm::Function& kernel);

}  // namespace heddle::cpu::plugin
