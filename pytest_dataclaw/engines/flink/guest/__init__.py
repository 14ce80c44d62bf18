"""Runs inside the engine's sandbox and drives Flink's JVM. It may import only the standard library and py4j."""
