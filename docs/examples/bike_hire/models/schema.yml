sources:
  - name: docks
    schema: raw
    tables:
      - name: rides

models:
  - name: station_takings
    description: >
      What each station has taken, stations without rides included. A cancelled ride does not count. Nor does one of
      under 2 minutes, which is a bike that was put back.
    columns:
      - name: station_id
        description: The station where the rides began.
        data_tests: [unique, not_null]
      - name: station_name
        description: Its name.
      - name: riders
        description: How many different people rode from it.
      - name: fee_cents
        description: The sum of the rides' fees, or 0.
