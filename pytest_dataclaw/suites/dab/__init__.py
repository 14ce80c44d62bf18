"""DAB, the Data Agent Benchmark: its checkout, validators and leaderboard."""
