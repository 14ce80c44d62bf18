#!/bin/sh
# The {{ layout.SERVICE }} service has graded the trial. One that was not judged has no reward, which Harbor reports as an error.
cat {{ layout.RESULT }}/{{ layout.RECORD }}/score.json
cp {{ layout.RESULT }}/{{ layout.REWARD }} /logs/verifier/
