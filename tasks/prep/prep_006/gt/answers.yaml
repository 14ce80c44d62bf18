ambiguities:
- id: period
  question: Which months does the period under review cover?
  keywords: [period, review, range, which months, horizon, cutoff, cut off, window, until]
  answer: The review covers January to June 2024.
  otherwise: {find: '"2024-01", "2024-06"', replace: '"2023-09", "2024-08"'}
- id: partial_months
  question: Is a partial month billed, when a licence starts or ends in the middle of it?
  keywords: [partial, prorat, pro rat, middle, mid, part of, inclusive, ends, starts, end month, start month, last month,
    first month, any day]
  answer: We pay in full for the month in which a licence starts, and nothing for the month in which it ends, whatever
    the day.
  otherwise: {find: end > month, replace: end >= month}
- id: overlaps
  question: When a team has overlapping licences for one product, do the seats add up?
  keywords: [overlap, same team, add up, concurrent, multiple, several, more than one, largest, duplicat]
  answer: If a team has several licences for a product in a month, only the largest is billed. Different teams add up.
  otherwise: {find: '["seats"].max()', replace: '["seats"].sum()'}
