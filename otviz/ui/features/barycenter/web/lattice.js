// The layout of the lattice view: a triangle for three inputs, a square for four, rows of three for two.

const MARGIN = 0.02;
const GAP = 0.08; // of a cell

/** Returns the `corner` and `size` of the cell for each row of `lattice`, in a square of `width` pixels. */
export function computeLatticeCells(lattice, width) {
  const count = lattice[0].length;
  const columnCount = count === 2 ? 3 : 5;
  const size = (width * (1 - 2 * MARGIN)) / columnCount;
  return lattice.map((fractions, index) => {
    const [column, row] =
      count === 3
        ? [(columnCount - 1) * (fractions[0] / 2 + fractions[2]), (columnCount - 1) * (1 - fractions[0])]
        : [index % columnCount, Math.floor(index / columnCount)];
    const corner = [column, row].map((cell) => width * MARGIN + (cell + GAP / 2) * size);
    return { fractions, corner, size: size * (1 - GAP) };
  });
}

/** Calls `drawContent` with a surface that covers one cell. */
export function drawInCell({ context }, { corner, size }, drawContent) {
  context.save();
  context.translate(...corner);
  drawContent({ context, width: size, height: size, isSmall: true });
  context.restore();
}
