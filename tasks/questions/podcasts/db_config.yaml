db_clients:
  catalog: {db_type: sqlite}
  cdn: {db_type: duckdb}
