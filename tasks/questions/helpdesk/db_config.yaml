db_clients:
  crm: {db_type: postgres}
  support: {db_type: mongo}
  billing: {db_type: sqlite}
  telemetry: {db_type: duckdb}
