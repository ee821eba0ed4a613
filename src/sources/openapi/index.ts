export { HttpError } from "./errors";
export { openApiTools, unsupportedOperations } from "./openapi-tools";
export type { OpenApiOptions, OperationInfo, UnsupportedOperation } from "./types";
