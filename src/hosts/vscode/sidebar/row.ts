import os from 'node:os';
import path from 'node:path';

/** A line of the sidebar. Its texts are shown as they are, never as Markdown. */
export interface Row {
  label: string;
  /** Keeps a row open across refreshes. Needed only where the label is not unique among its siblings. */
  key?: string;
  description?: string;
  tooltip?: string;
  icon?: string;
  isWarning?: boolean;
  command?: string;
  children?: Row[];
}

export const warningRow = (label: string, tooltip = label): Row => ({
  label,
  tooltip,
  icon: 'warning',
  isWarning: true,
});

export const shortPath = (file: string): string =>
  file.startsWith(os.homedir() + path.sep) ? `~${file.slice(os.homedir().length)}` : file;
