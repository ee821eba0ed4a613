export const HELP = `Usage: bun-codemode <command> [options]

Puts MCP servers and OpenAPI documents behind one run_code tool. A config is the
"mcpServers" file of Claude or Cursor, or the "servers" file of VS Code.

Commands:
  serve <config>            Serve run_code over MCP, on stdio unless an HTTP option is given
    --http                  Use Streamable HTTP, at /mcp
    --port <number>         Default 3000; 0 picks a free port
    --host <address>        Default 127.0.0.1; any but loopback needs a token
    --allow-host <name>     Also accept this Host and Origin; needs a token; may be repeated
    --timeout <ms>          For each run; default 30000

  run <file or -> [config]  Run a program: its reply goes to stdout, its calls to stderr
    -c, --config <config>   Without a config, the program has no tools
    -y, --yes               Approve every call that needs approval
    --json                  Print the whole result, with calls and images
    --timeout <ms>          Default 30000

  types <config>            Print the tools' TypeScript declarations
  doctor                    Show the backend, the protections in force and what to install

  -h, --help                Show this text
  -v, --version             Show the version

Environment:
  BUN_CODEMODE_TOKEN        The bearer token that HTTP clients must send
  BUN_CODEMODE_JSC_PATH     The JavaScriptCore library, if it is not in a usual place

Exit codes: 0 on success, 1 if the program, config or sandbox failed, 2 for wrong usage.`;
