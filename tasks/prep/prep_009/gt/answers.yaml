ambiguities:
- id: reversed
  question: Should "It was confusing" be scored in reverse?
  keywords: [confusing, revers, invert, flip, negative, both questions, two questions]
  answer: 'Both questions count, but reverse "It was confusing": Strongly agree is 1 there, and Strongly disagree is 5.'
  otherwise: {find: 6 - confusing, replace: confusing}
- id: no_opinion
  question: Is "No opinion" the same as Neutral?
  keywords: [opinion, neutral]
  answer: '"No opinion" is no answer. Neutral is 3.'
  otherwise: {find: '"neutral": 3,', replace: '"neutral": 3, "no opinion": 3,'}
- id: staff
  question: Do respondents whose id starts with staff count?
  keywords: [staff, respondent, internal, employee]
  answer: Staff filled in the form to try it. Leave them out.
  otherwise: {find: '"staff-"', replace: '"-"'}
