db_clients:
  till: {db_type: sqlite}
