export const explorerOperations = {};
