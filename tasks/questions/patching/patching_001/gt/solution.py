from claw import answer, query

sql = "SELECT DISTINCT lower(split_part(target, '.', 1)) AS host FROM findings WHERE scanned_on >= '2024-06-01'"
scanned = {row["host"] for row in query("scanner", sql)}
sql = "SELECT hostname FROM hosts WHERE environment ILIKE 'prod%' AND (retired_on IS NULL OR retired_on > '2024-06-30')"
answer([row["hostname"] for row in query("inventory", sql) if row["hostname"] not in scanned])
