"""What the engines share. `engine.SqlEngine` is the place to start."""
