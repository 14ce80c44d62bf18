version: 2

models:
  - name: fct_charges
    description: >
      One row for each posting, as its highest revision has it. A voided posting stays, with amounts of zero. Euros are
      at the latest rate on or before the business date.
    columns:
      - name: posting_id
        data_tests: [not_null]
  - name: fct_reservations
    description: >
      One row for each reservation that has not been deleted, as its highest version has it. booked_on is the local
      calendar day of the booking. Revenue is all that was charged to it, and 0 if nothing was.
    columns:
      - name: reservation_id
        data_tests: [unique]
  - name: mart_channel_commission
    description: What each property owes each booking channel for the month in the variable `month`.
  - name: mart_open_balances
    description: Guests who have left, and owe money or are owed some.
  - name: mart_nights_on_the_books
    description: Reserved nights, whether or not the guest has come or pays.
