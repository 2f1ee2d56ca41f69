// An invented history, for trying SessionDB without logs, and for screenshots and tests.
import { loadTypeScript } from './load-typescript.mjs';

/**
 * `writeSample(home, { project, now })` writes four weeks of five agents' logs under `home`, and returns
 * `{ sessions, turns, project }`. Every repository is named `sample/…`. The busiest, `sample/shop`, lives in `project`
 * (by default `home/shop`), which gets that remote if it has none.
 */
export const { writeSample } = await loadTypeScript('scripts/sample/history.ts');
