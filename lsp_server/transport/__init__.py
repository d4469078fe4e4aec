"""How messages reach the server: standard input, websockets, and JSON-RPC over both."""
