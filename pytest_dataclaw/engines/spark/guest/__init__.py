"""What runs inside the engine's sandbox, as the package `dce_spark`. It imports nothing of the plugin."""
