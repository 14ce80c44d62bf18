#!/bin/bash
# Usage: nightly.sh DAY. Loads the till's export, and writes the day's report.
set -e
source /etc/profile
psql -U etl -d warehouse -v ON_ERROR_STOP=1 -v day="$1" -f takings.sql
mkdir -p reports
psql -U etl -d warehouse --csv -c "SELECT * FROM takings" > "reports/$1.csv"
