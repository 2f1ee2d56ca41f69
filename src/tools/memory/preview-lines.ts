/** `name: value` for each field that has one. A value's later lines are indented, so none can pass for a field. */
export const previewLines = (fields: Record<string, string | null | undefined>): string =>
  Object.entries(fields)
    .flatMap(([name, value]) => (value ? [`${name}: ${value.replace(/\r\n?|[\n\u2028\u2029]/g, '\n    ')}`] : []))
    .join('\n');
