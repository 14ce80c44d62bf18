- name: midnight-boundary
  class: time-boundary
  why: The day is cut at midnight in Beijing.
  find: INTERVAL 4 HOUR
  replace: INTERVAL 8 HOUR
- name: pause-breaks-streak
  class: time-boundary
  why: Days are numbered by the plain calendar, so a pause leaves a gap.
  find: ROW_NUMBER() OVER (ORDER BY day)
  replace: TO_DAYS(day)
- name: refunded-makeups
  class: wrong-filter
  why: Refunded make-up cards still count.
  find: state = '成功'
  replace: state <> '失败'
- name: yesterday-was-paused
  class: time-boundary
  why: The grace day is yesterday even when that was paused.
  find: (SELECT MAX(day) FROM calendar WHERE day < @day)
  replace: '@day - INTERVAL 1 DAY'
