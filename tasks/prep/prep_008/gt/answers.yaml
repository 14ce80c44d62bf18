ambiguities:
- id: errors
  question: Which status codes count as errors?
  keywords: [error, status, 4xx, 5xx, '404', '429', '400', '500']
  answer: An error is any status from 500 up, and also 429. Other 4xx statuses are the fault of the caller.
  otherwise: {find: status >= 500 or status == 429, replace: status >= 400}
- id: synthetic
  question: Should requests from the synthetic client be included?
  keywords: [synthetic, client, monitor, bot, probe, test traffic]
  answer: The synthetic client is our own monitor. Leave its requests out of everything.
  otherwise: {find: == "synthetic", replace: == ""}
- id: trailing_slash
  question: Is a path with a trailing slash the same route?
  keywords: [slash, trailing, cart]
  answer: A trailing slash makes no difference. Write the route without it.
  otherwise: {find: .rstrip("/"), replace: ''}
