"""Tasks with steps: rows arrive and expire night after night, and the job is run and graded each night."""
