import { name, version } from "../../package.json";

/** How this package names itself to MCP clients and servers. */
export const IDENTITY = { name, version };
