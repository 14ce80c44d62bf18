ambiguities:
- id: date_order
  question: Are the dates day first or month first?
  keywords: [date, day first, month first, dd, format]
  answer: 'Dates are day first: 03/04/2024 is 3 April.'
  otherwise: {find: '%d/%m/%Y', replace: '%m/%d/%Y'}
- id: returns
  question: Should returns be subtracted, or left out?
  keywords: [return, refund, subtract, negative, net, type]
  answer: 'A RETURN is money paid back: subtract it from the month of its own receipt.'
  otherwise: {find: '*= -1', replace: '*= 0'}
- id: repeated_receipts
  question: Some receipts appear twice. Do both rows count?
  keywords: [duplicat, dedup, twice, repeat, identical, same receipt, more than once]
  answer: The till sometimes exports a receipt twice. Count each receipt once.
  otherwise: {find: till.drop_duplicates(), replace: till.copy()}
