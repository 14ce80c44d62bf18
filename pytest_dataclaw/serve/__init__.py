"""Tasks for a client outside: OpenEnv episodes (`dce serve`), and one trial over MCP (`dce mcp`)."""
