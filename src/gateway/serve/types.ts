import type { CodeModeTool } from "../../code-mode/types";

/** Given a promise, a server answers the handshake at once and holds other requests until it settles. */
export type ServedTool = CodeModeTool | Promise<CodeModeTool>;

export interface ServeOptions {
  /** Puts approvals to the client's user, by elicitation, in place of the tool's own `approve` or `store`. */
  askClient?: boolean | undefined;
  /** The session whose `state` programs see. Every client shares it. */
  session?: string | undefined;
}

export interface ServeHttpOptions extends ServeOptions {
  /** 3000 unless given; 0 picks a free one. */
  port?: number | undefined;
  /** 127.0.0.1 unless given. Any address but loopback needs `token`. */
  host?: string | undefined;
  /** The bearer token that every request must carry. */
  token?: string | undefined;
  /** Further host names to accept in Host and Origin, as behind a reverse proxy. Needs `token`. */
  allowedHosts?: readonly string[] | undefined;
}

/** Closing a server aborts its runs. The caller still owns the tool. */
export interface McpServerHandle extends AsyncDisposable {
  close(): Promise<void>;
}

export interface StdioServerHandle extends McpServerHandle {
  /** Settles when the client hangs up, or on `close`. */
  readonly closed: Promise<void>;
}

export interface HttpServerHandle extends McpServerHandle {
  readonly url: URL;
}
