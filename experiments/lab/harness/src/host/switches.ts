/** Reads a variable as on or off. Undefined where it is unset or empty. */
export function switchOf(name: string): boolean | undefined {
  const value = process.env[name]?.trim();
  // Any other word is a yes, since some CI systems give their own name.
  return value ? !/^(0|false|no|off)$/i.test(value) : undefined;
}
