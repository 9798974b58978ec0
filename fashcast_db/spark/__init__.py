"""The engine for a chain that outgrows one machine. Its settings aside, DuckDB's builds import none of it."""
