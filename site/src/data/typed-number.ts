/** A number as a reader types it: 1000, "1,000", "1 000", "0.5" or "0,5". NaN for anything else. */
export function typedNumber(typed: string): number {
  const text = typed.trim();
  const isGrouped = /^[1-9]\d{0,2}([,\s]\d{3})+(\.\d+)?$/.test(text);
  const plain = isGrouped ? text.replace(/[,\s]/g, '') : text.replace(',', '.');
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}
