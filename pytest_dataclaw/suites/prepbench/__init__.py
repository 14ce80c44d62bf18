"""PrepBench: its cases, official rules, workflows and run roots."""
