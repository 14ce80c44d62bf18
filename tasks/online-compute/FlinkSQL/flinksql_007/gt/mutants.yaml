- name: joined-by-request
  class: join-fan-out
  why: A click is credited to every slot of its request.
  find: " AND c.slot_no = i.slot_no"
  replace: ""
- name: first-click-even-if-blocked
  class: wrong-filter
  why: A blocked first click hides the valid one after it.
  find: "is_valid DESC, click_time ASC"
  replace: click_time ASC
- name: unjudged-clicks-blocked
  class: null-handling
  why: A click with no verdict fails the inequality.
  find: COALESCE(v.handling, '')
  replace: v.handling
- name: open-interval
  class: time-boundary
  why: A click at exactly five minutes is lost.
  find: BETWEEN i.show_time AND i.show_time + INTERVAL '5' MINUTE
  replace: ">= i.show_time AND c.click_time < i.show_time + INTERVAL '5' MINUTE"
