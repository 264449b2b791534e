/**
 * Breaks text into rows: at spaces, and anywhere in a word that is longer than a row, as Japanese is.
 * @param {string} text
 * @param {(row: string) => boolean} fits
 * @param {number} maxRows What is beyond them becomes an ellipsis.
 */
export function wrap(text, fits, maxRows) {
  const rows = [''];
  for (const word of text.match(/\S+\s*/g) ?? []) {
    for (const piece of fits(word.trimEnd()) ? [word] : word) {
      if (fits((rows[rows.length - 1] + piece).trimEnd())) rows[rows.length - 1] += piece;
      else rows.push(piece);
    }
  }
  const shown = rows.slice(0, maxRows).map((row) => row.trimEnd());
  if (rows.length > maxRows) shown[maxRows - 1] += '…';
  return shown;
}
