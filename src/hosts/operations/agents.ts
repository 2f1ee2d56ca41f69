export const agentsOperations = {};
