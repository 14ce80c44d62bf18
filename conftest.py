"""Fixtures defined here apply to every task under tasks/: override dce_agent to test an agent of your own."""
