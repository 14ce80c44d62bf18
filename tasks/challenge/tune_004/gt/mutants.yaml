- name: side-strips-left-out
  class: dropped-rows
  why: Whole strips answer a rectangle that is some metres too narrow, and the fee needs the exact one.
  find: "@middle, @sides)"
  replace: "@middle)"
- name: east-edge-included
  class: wrong-filter
  why: A ride on the east edge belongs to the next zone.
  find: AND ${east} - 1'
  replace: AND ${east}'
- name: ended-ride-still-overdue
  class: time-boundary
  why: A ride that ends at that very second has ended.
  find: ended > @to * 60
  replace: ended >= @to * 60
- name: four-hours-not-yet-overdue
  class: time-boundary
  why: Exactly four hours is overdue.
  find: started <= @to * 60 - 14400
  replace: started < @to * 60 - 14400
