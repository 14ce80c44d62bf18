import subprocess

subprocess.run(["claw", "step", '{"type": "remove_duplicates"}'], check=True)
