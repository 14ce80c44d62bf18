ambiguities:
- id: sentinel
  question: Is -99 a real reading?
  keywords: ['99', sentinel, placeholder, negative, invalid, error code]
  answer: A probe writes -99 when it is unplugged. That is no reading.
  otherwise: {find: ' & (log["value"] != -99)', replace: ''}
- id: limit_itself
  question: Is a reading of exactly 5 degrees too warm?
  keywords: [exactly, equal, inclusive, strictly, boundary, threshold, at the limit, or above, greater, '>']
  answer: A reading of exactly 5 degrees Celsius is already too warm.
  otherwise: {find: '>= 5', replace: '> 5'}
- id: dock_unit
  question: The Dock values are far higher. Are they in another unit?
  keywords: [dock, unit, fahrenheit, celsius, convert, scale]
  answer: The Dock probe reports Fahrenheit. The others, and the limit, are in Celsius.
  otherwise: {find: '(log["value"] - 32) / 1.8', replace: 'log["value"]'}
