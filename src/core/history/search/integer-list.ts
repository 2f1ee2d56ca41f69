const [COMMA, MINUS, ZERO] = [...',-0'].map((character) => character.charCodeAt(0)) as [number, number, number];

/**
 * Reads `group_concat` over integers. One text crosses from the driver much faster than its rows would, and
 * `JSON.parse` would allocate an object for each large number.
 */
export function integersIn(list: string | null | undefined): Float64Array {
  if (!list) return new Float64Array(0);
  let count = 1;
  for (let at = list.indexOf(','); at >= 0; at = list.indexOf(',', at + 1)) count += 1;
  const integers = new Float64Array(count);
  let [filled, value, sign] = [0, 0, 1];
  for (let at = 0; at < list.length; at += 1) {
    const code = list.charCodeAt(at);
    if (code === MINUS) sign = -1;
    else if (code !== COMMA) value = value * 10 + (code - ZERO);
    else {
      integers[filled++] = sign * value;
      value = 0;
      sign = 1;
    }
  }
  integers[filled] = sign * value;
  return integers;
}
