ambiguities:
- id: last_day
  question: Does a swipe on the last day itself count as after leaving?
  keywords: [last day, same day, inclusive, strictly, itself, boundary, day after]
  answer: People may come in all through their last day. Only later days count.
  otherwise: {find: 'both["day"] > both', replace: 'both["day"] >= both'}
- id: denied
  question: Do denied swipes count as use?
  keywords: [denied, granted, result, success, fail, attempt]
  answer: 'Count denied swipes too: an attempt is a use.'
  otherwise: {find: swipes.merge(, replace: 'swipes[swipes["result"] == "granted"].merge('}
- id: rehired
  question: Some people have two HR records. Were they rehired, and which one applies?
  keywords: [rehir, re hir, two, multiple, more than one, duplicat, twice, came back, rejoin, gap, several]
  answer: Only the record with the latest start applies. Someone who was rehired and is still here is no leaver, so leave
    them out altogether.
  otherwise: {find: keep="last", replace: keep="first"}
