"""PySpark and HiveSQL: one warm Spark JVM on a Hive metastore, with two ways in.

The modules under `guest/` are copied into the sandbox and run there. All others run on the host.
"""
