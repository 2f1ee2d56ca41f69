// What the extension learns of its tools from package.json, so that it need not load them.
export interface ManifestTool {
  name: string;
  displayName: string;
  tags: string[];
  when?: string;
}

/** A tool without this tag never runs unconfirmed. */
export const READ_ONLY_TAG = 'read-only';

/** The context key that is true while an optional tool is set up. */
export const offeredKey = (tool: string) => `sessiondb.offers.${tool}`;
