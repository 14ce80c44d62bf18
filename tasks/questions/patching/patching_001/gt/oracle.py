def expected(data):
    hosts = [host for host in data["facts"]["hosts"] if host["live"] and host["production"]]
    return [host["host"] for host in hosts if host["last_scan"] is None or host["last_scan"].month < 6]
