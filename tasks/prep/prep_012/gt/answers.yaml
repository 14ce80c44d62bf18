ambiguities:
- id: case_size
  question: How many bags are in a case?
  keywords: [cases, a case, per case, one case, unit, convert, conversion]
  answer: A case holds 12 bags, whatever the item.
  otherwise: {find: (12 if, replace: (10 if}
- id: uncounted_days
  question: What is the stock on a day without a count?
  keywords: [without, no count, not counted, missing, gap, forward, carr, interpolat, fill, between, before the first]
  answer: On a day without a count, carry the last known figure forward.
  otherwise: {find: .ffill(), replace: .interpolate()}
- id: two_counts
  question: An item was counted twice on the same day. Which count applies?
  keywords: [twice, same day, two counts, multiple, more than on, several, duplicat, latest]
  answer: Each count is of the whole stock, so take the day's latest by the clock.
  otherwise: {find: aggfunc="last", replace: aggfunc="sum"}
