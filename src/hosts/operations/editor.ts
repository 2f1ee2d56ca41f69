export const editorOperations = {};
