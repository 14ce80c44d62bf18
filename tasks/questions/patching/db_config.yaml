db_clients:
  inventory: {db_type: postgres}
  scanner: {db_type: duckdb}
  advisories: {db_type: mongo}
