version: 2

sources:
  - name: pms
    tables:
      - name: properties
      - name: rooms
      - name: room_blocks
      - name: reservation_events
        description: Change events. The highest version is the current one. Events can come twice, and out of order.
      - name: folio_postings
        description: Charges. A correction or a void is a new revision. Rows can come twice, and out of order.
      - name: payments
      - name: housekeeping
  - name: crm
    tables:
      - name: guests
      - name: reviews
  - name: finance
    tables:
      - name: fx_rates
        description: The central bank's rates, for its working days.
      - name: channel_contracts
      - name: calendar
