ambiguities:
- id: conflicts
  question: When the scanners disagree on a severity, which wins?
  keywords: [disagree, conflict, differ, both scan, win, preced, priorit, highest, higher, duplicat]
  answer: Where both report a finding, take the severity from the scanner on the host (input_01.csv), even if it is lower.
  otherwise: {find: '[local, network]', replace: '[network, local]'}
- id: waiver_date
  question: As of which date has a waiver expired?
  keywords: [waive, expir, as of, date, today]
  answer: The list is as of 1 April 2024. A waiver that expired before that day no longer applies.
  otherwise: {find: '"2024-04-01"', replace: '"2024-01-01"'}
- id: urgent
  question: Which severities are urgent?
  keywords: [urgen]
  answer: High and Critical findings are urgent.
  otherwise: {find: 'isin(["High", "Critical"])', replace: 'isin(["Critical"])'}
