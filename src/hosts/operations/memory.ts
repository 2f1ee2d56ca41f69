export const memoryOperations = {};
