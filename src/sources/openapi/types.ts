import type { ApprovalRule } from "../approval-rule";

export type HeaderValues = Record<string, string | undefined> | Headers;

/** What `include` and `needsApproval` are told about an operation. */
export interface OperationInfo {
  /** The tool's key in the namespace. */
  readonly name: string;
  /** Empty if it has none. Where a document repeats one, the later tools' names get a number. */
  readonly operationId: string;
  /** In capitals. */
  readonly method: string;
  readonly path: string;
  readonly tags: readonly string[];
  /** As for an MCP tool. GET, HEAD and OPTIONS are read-only. */
  readonly annotations: { readonly readOnlyHint: boolean };
}

export interface UnsupportedOperation {
  readonly name: string;
  /** `*` where a whole path could not be read. */
  readonly method: string;
  readonly path: string;
  readonly reason: string;
}

export interface OpenApiOptions {
  /** Takes the place of every `servers` entry in the document. */
  baseUrl?: string | URL | undefined;
  /** Where the document came from, for a server URL that is relative. It is not fetched. */
  documentUrl?: string | URL | undefined;
  /** Values for the variables in a server URL, in place of their defaults. */
  serverVariables?: Record<string, string> | undefined;
  /** Sent with each request to the API's origin. A function is asked on every call, with the run's context. */
  headers?: HeaderValues | ((context: unknown) => HeaderValues | Promise<HeaderValues>) | undefined;
  /** For an API that takes its key in the query string. */
  query?: Record<string, string | undefined> | undefined;
  fetch?: ((url: string, init: RequestInit) => Response | Promise<Response>) | undefined;
  /** Whether to follow a redirect to another origin. `headers` and `query` are left behind either way. */
  followRedirect?: ((to: URL) => boolean | Promise<boolean>) | undefined;
  /** The most bytes in the body of a request or of a reply. */
  maxBodyBytes?: number | undefined;
  /** The path parameters that may span segments. A value can then reach the path of another operation. */
  slashesIn?: readonly string[] | undefined;
  include?: ((operation: OperationInfo) => boolean) | undefined;
  /** `"destructive"` marks every operation that is not read-only. */
  needsApproval?: ApprovalRule<OperationInfo> | undefined;
}

export type OperationInput = Record<string, unknown>;
